<?xml version="1.0" encoding="UTF-8"?>
<!-- The paper's Btree1: it acquires the closest target, and then branches on what that is. -->
<root BTCPP_format="4" main_tree_to_execute="Btree1">
  <BehaviorTree ID="Btree1">
    <Sequence name="do a quest's tasks">
      <SubTree ID="AcquireTarget" name="acquire a target" target="{target}"/>
      <Fallback name="the chosen task">
        <SubTree ID="GoAnd" name="loot a corpse" verb="loot" target="{target}" _failureIf="target.kind != 'corpse'"/>
        <SubTree ID="GoAnd" name="gather a plant" verb="gather" target="{target}" _failureIf="target.kind != 'plant'"/>
        <Sequence name="fight a mob" _failureIf="target.kind != 'mob'">
          <ReactiveSequence>
            <Check name="it is available" if="!target.foe || self.foe == target"/>
            <SubTree ID="GoAnd" name="go and attack" verb="attack" target="{target}"/>
          </ReactiveSequence>
          <WaitUntil name="the fight is over" if="target.kind != 'mob' || distance(self, target) > 15"/>
        </Sequence>
      </Fallback>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="AcquireTarget">
    <Sequence>
      <Scan kinds="mob;corpse;plant" within="60" capacity="64" into="{targets}"/>
      <Filter name="it is needed" list="{targets}" into="{targets}"
              keep="it.kind == 'corpse' ? it.owner == self : it.tag &amp; self.needs"/>
      <SetFromList name="the closest" list="{targets}" into="{target}"/>
    </Sequence>
  </BehaviorTree>

  <!-- It gives up on a target that changes on the way, as a mob does that dies. -->
  <BehaviorTree ID="GoAnd">
    <Sequence>
      <SetControlVar value="target.kind" into="{kind}"/>
      <ReactiveSequence>
        <Check name="it is still there" if="target.kind == kind"/>
        <SubTree ID="Advance" target="{target}"/>
        <Act verb="{verb}" target="{target}"/>
      </ReactiveSequence>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Advance">
    <ReactiveFallback>
      <InRange target="{target}"/>
      <ReactiveSequence name="move to the target">
        <SetControlVar value="target.position" into="{location}"/>
        <MoveTo target="{location}"/>
      </ReactiveSequence>
    </ReactiveFallback>
  </BehaviorTree>

  <!-- Never ticked: what the learner should know about this game. -->
  <BehaviorTree ID="LearningSettings">
    <Sequence>
      <DecisionInterval seconds="0.1"/>
      <Notice name="the target is nearby" value="distance(self, it) &lt; 15"/>
      <Notice name="a quest needs the target" value="(it.tag &amp; self.needs) != 0"/>
      <Notice name="the target is the player's own kill" value="it.owner == self"/>
      <Notice name="the player fights the target" value="it.foe == self"/>
      <Notice name="the target's killer stands beside it" value="distance(it, it.owner) &lt; 5"/>
      <Notice name="an NPC has business with the player" value="self.offers + self.hand_ins > 0"/>
      <!-- These are sets of bits, whose size means nothing, and a mob's id is not a place. -->
      <Overlook cue="self.needs"/>
      <Overlook cue="self.collects"/>
      <Overlook cue="self.offers"/>
      <Overlook cue="self.hand_ins"/>
      <Overlook cue="target.tag"/>
      <Overlook cue="place"/>
      <!-- A journey is too short to show what a player keeps doing. -->
      <Overlook cue="habit"/>
    </Sequence>
  </BehaviorTree>
</root>
