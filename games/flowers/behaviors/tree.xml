<?xml version="1.0" encoding="UTF-8"?>
<!-- A hero who makes for the nearest thing of use. Fighting on the way is left to learned movement. -->
<root BTCPP_format="4" main_tree_to_execute="Hero">
  <BehaviorTree ID="Hero">
    <Sequence>
      <Scan kinds="coin;cake;flower;waypoint" into="{seen}"/>
      <Filter name="it is of use" list="{seen}" into="{seen}" keep="it.kind != 'cake' || self.health &lt; 100"/>
      <SetFromList name="the nearest" list="{seen}" into="{target}"/>
      <!-- Things are taken on contact, so the action starts early and lasts until then. -->
      <MoveTo target="{target}" range="90"/>
      <Act name="touch" verb="touch" target="{target}"/>
    </Sequence>
  </BehaviorTree>

  <!-- Never ticked: what the learner should know about this game. -->
  <BehaviorTree ID="LearningSettings">
    <Sequence>
      <!-- Players think again when something turns up or is gone, and when they are badly hurt. -->
      <Reconsider value="count(coin) + count(cake) + 100 * (self.health &lt; 70)"/>
      <Notice name="a ghost is near" value="any(ghost, distance(self, ghost) &lt; 120)"/>
      <Notice name="the turn to the target" value="abs(bearing(self, it))"/>
      <Notice name="the number of ghosts near the target" value="count(ghost, distance(it, ghost) &lt; 120)"/>
    </Sequence>
  </BehaviorTree>
</root>
