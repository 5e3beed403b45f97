<?xml version="1.0" encoding="UTF-8"?>
<!-- A hero who fights whatever comes near, and otherwise makes for the nearest thing of use. -->
<root BTCPP_format="4" main_tree_to_execute="Hero">
  <BehaviorTree ID="Hero">
    <Sequence>
      <Scan kinds="ghost;coin;cake;flower;waypoint" into="{seen}"/>
      <Filter name="it is of use" list="{seen}" into="{seen}" keep="it.kind != 'cake' || self.health &lt; 100"/>
      <SetFromList name="the nearest" list="{seen}" into="{target}"/>
      <MoveTo target="{target}" range="90"/>
      <Fallback>
        <Sequence name="fight">
          <Check name="it is a ghost" if="target.kind == 'ghost'"/>
          <Act name="slay" verb="slay" target="{target}"/>
        </Sequence>
        <Act name="touch" verb="touch" target="{target}"/>
      </Fallback>
    </Sequence>
  </BehaviorTree>

  <!-- Never ticked: what the learner should know about this game. -->
  <BehaviorTree ID="LearningSettings">
    <Sequence>
      <Notice name="the turn to the target" value="abs(bearing(self, it))"/>
      <Notice name="the number of ghosts near the target" value="count(ghost, distance(it, ghost) &lt; 120)"/>
    </Sequence>
  </BehaviorTree>
</root>
