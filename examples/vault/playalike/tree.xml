<?xml version="1.0" encoding="UTF-8"?>
<!-- A player who keeps the door open, and empties the nearest chest. -->
<root BTCPP_format="4" main_tree_to_execute="Looter">
  <BehaviorTree ID="Looter">
    <ReactiveFallback>
      <Sequence name="open the door">
        <Scan kinds="door" into="{doors}"/>
        <Filter name="a shut door" list="{doors}" keep="!it.open" into="{doors}"/>
        <SetFromList name="the nearest door" list="{doors}" into="{door}"/>
        <MoveTo target="{door}"/>
        <Act name="unlock" verb="open" target="{door}"/>
      </Sequence>
      <Sequence name="empty a chest">
        <Scan kinds="chest" into="{chests}"/>
        <Filter name="a shut chest" list="{chests}" keep="!it.open" into="{chests}"/>
        <SetFromList name="the nearest chest" list="{chests}" into="{chest}"/>
        <MoveTo target="{chest}"/>
        <Act name="lift the lid" verb="open" target="{chest}"/>
        <ForceSuccess name="take the gem">
          <Act name="take" verb="take" target="{chest}"/>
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
