<!-- A gardener, as a Unity tree editor would have it: the three leaves are the game's own. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Gardener">
    <Fallback>
      <Sequence name="refill the can">
        <Check name="the can is empty" if="self.water == 0"/>
        <CanSeeObject tag="tap" state="open" returnedObject="{tap}"/>
        <Seek target="{tap}"/>
        <Interact verb="refill" target="{tap}"/>
      </Sequence>
      <Sequence name="pick fruit">
        <CanSeeObject tag="plant" state="ripe" returnedObject="{plant}"/>
        <Seek target="{plant}"/>
        <Interact verb="pick" target="{plant}"/>
      </Sequence>
      <Sequence name="water a plant">
        <CanSeeObject tag="plant" state="dry" returnedObject="{plant}"/>
        <Seek target="{plant}"/>
        <Interact verb="water" target="{plant}"/>
      </Sequence>
    </Fallback>
  </BehaviorTree>
  <TreeNodesModel>
    <Condition ID="CanSeeObject">
      <input_port name="tag"/>
      <input_port name="state"/>
      <output_port name="returnedObject"/>
    </Condition>
    <Action ID="Seek">
      <input_port name="target"/>
    </Action>
    <Action ID="Interact">
      <input_port name="verb"/>
      <input_port name="target"/>
    </Action>
  </TreeNodesModel>
</root>
