<?xml version="1.0" encoding="UTF-8"?>
<!-- A player who keeps the door open, and empties the nearest chest. -->
<root BTCPP_format="4" main_tree_to_execute="Looter">
  <BehaviorTree ID="Looter">
    <ReactiveFallback>
      <Sequence name="open the door">
        <Scan kinds="door" into="{doors}"/>
        <Filter name="it is shut" list="{doors}" keep="!it.open" into="{doors}"/>
        <SetFromList name="the nearest door" list="{doors}" into="{door}"/>
        <MoveTo target="{door}"/>
        <Act verb="open" target="{door}"/>
      </Sequence>
      <Sequence name="empty a chest">
        <Scan kinds="chest" into="{chests}"/>
        <Filter name="it is shut" list="{chests}" keep="!it.open" into="{chests}"/>
        <SetFromList name="the nearest chest" list="{chests}" into="{chest}"/>
        <MoveTo target="{chest}"/>
        <Act verb="open" target="{chest}"/>
        <ForceSuccess>
          <Act name="take the gem" verb="take" target="{chest}"/>
        </ForceSuccess>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="LearningSettings">
    <Sequence>
      <Notice name="the player is upstairs" value="self.z > 2"/>
    </Sequence>
  </BehaviorTree>
</root>
