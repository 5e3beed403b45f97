<?xml version="1.0" encoding="UTF-8"?>
<!-- The paper's Btree2: it always prefers combat, and acquires a target once it has decided. -->
<root BTCPP_format="4" main_tree_to_execute="Btree2">
  <BehaviorTree ID="Btree2">
    <Fallback name="do a quest's tasks">
      <Sequence name="fight a mob">
        <SubTree ID="AcquireKillTarget" name="acquire a mob" target="{mob}"/>
        <SubTree ID="GoAnd" name="attack" verb="attack" target="{mob}"/>
        <WaitUntil name="the fight is over" if="mob.kind != 'mob' || distance(self, mob) > 15"/>
      </Sequence>
      <Sequence name="loot a corpse">
        <SubTree ID="AcquireTarget" kind="corpse" wanted="it.owner == self" target="{corpse}"/>
        <SubTree ID="GoAnd" verb="loot" target="{corpse}"/>
      </Sequence>
      <Sequence name="gather a plant">
        <SubTree ID="AcquireTarget" kind="plant" wanted="it.tag &amp; self.needs" target="{plant}"/>
        <SubTree ID="GoAnd" verb="gather" target="{plant}"/>
      </Sequence>
    </Fallback>
  </BehaviorTree>

  <BehaviorTree ID="AcquireKillTarget">
    <Sequence>
      <Scan kinds="mob;corpse" within="60" capacity="64" into="{targets}"/>
      <Filter name="it is alive" list="{targets}" into="{targets}" keep="it.kind == 'mob'"/>
      <Filter name="it is needed" list="{targets}" into="{targets}" keep="it.tag &amp; self.needs"/>
      <Filter name="it is available" list="{targets}" into="{targets}" keep="!it.foe"/>
      <SetFromList name="the closest" list="{targets}" into="{target}"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="AcquireTarget">
    <Sequence>
      <Scan kinds="{kind}" within="60" into="{targets}"/>
      <Filter name="it is needed" list="{targets}" into="{targets}" keep="{wanted}"/>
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
