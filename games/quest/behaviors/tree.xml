<?xml version="1.0" encoding="UTF-8"?>
<!-- A player who takes quests, does the nearest task that one of them needs, and hands them in. -->
<root BTCPP_format="4" main_tree_to_execute="Adventurer">
  <BehaviorTree ID="Adventurer">
    <Fallback>
      <Sequence name="see a quest giver">
        <Scan kinds="npc" within="90" into="{givers}"/>
        <Filter name="they have a quest to give or take back" list="{givers}" into="{givers}"
                keep="it.tag &amp; (self.offers | self.hand_ins)"/>
        <SetFromList name="the nearest" list="{givers}" into="{giver}"/>
        <SubTree ID="GoAnd" name="talk" verb="interact" target="{giver}"/>
      </Sequence>
      <Sequence name="work on a quest">
        <Scan kinds="mob;plant;corpse" within="60" capacity="64" into="{things}"/>
        <Filter name="a quest needs it and nobody has it" list="{things}" into="{things}"
                keep="it.tag &amp; self.needs &amp;&amp; !it.foe &amp;&amp; it.kind != 'corpse'"/>
        <SetFromList name="the nearest" list="{things}" into="{target}"/>
        <ForceSuccess name="the chosen task">
          <Sequence>
            <SubTree ID="GoAnd" name="gather a plant" verb="gather" target="{target}" _skipIf="target.kind != 'plant'"/>
            <SubTree ID="GoAnd" name="loot a corpse in passing" verb="loot" target="{target}" _skipIf="target.kind != 'corpse'"/>
            <Sequence name="fight a mob" _skipIf="target.kind != 'mob'">
              <ReactiveSequence>
                <Check name="nobody else fights it" if="!target.foe || self.foe == target"/>
                <SubTree ID="GoAnd" name="go and attack" verb="attack" target="{target}"/>
              </ReactiveSequence>
              <WaitUntil name="the fight is over" if="target.kind != 'mob' || distance(self, target) > 15"/>
              <!-- Apart, so that a player who leaves worthless corpses does not teach agents to leave a quest's. -->
              <SubTree ID="GoAnd" name="loot what a quest needs" verb="loot" target="{target}"
                       _skipIf="target.owner != self || !(target.tag &amp; self.collects)"/>
              <SubTree ID="GoAnd" name="loot the kill" verb="loot" target="{target}"
                       _skipIf="target.owner != self || target.kind != 'corpse' || target.tag &amp; self.collects"/>
            </Sequence>
          </Sequence>
        </ForceSuccess>
      </Sequence>
      <Sequence name="go where a quest points">
        <Scan kinds="camp" within="60" into="{camps}"/>
        <Filter name="a quest needs what lives there" list="{camps}" into="{camps}" keep="it.tag &amp; self.needs"/>
        <SetFromList name="the nearest" list="{camps}" into="{camp}"/>
        <MoveTo target="{camp}" range="10"/>
      </Sequence>
    </Fallback>
  </BehaviorTree>

  <!-- It gives up on a target that changes on the way, as a mob does that dies. -->
  <BehaviorTree ID="GoAnd">
    <Sequence>
      <SetControlVar value="target.kind" into="{kind}"/>
      <ReactiveSequence>
        <Check name="it is still there" if="target.kind == kind"/>
        <MoveTo target="{target}"/>
        <Act verb="{verb}" target="{target}"/>
      </ReactiveSequence>
    </Sequence>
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
      <Notice name="the target is a corpse that another has left nearby"
              value="it.kind == 'corpse' &amp;&amp; it.owner != self &amp;&amp; distance(it, it.owner) > 5 &amp;&amp; distance(self, it) &lt; 15"/>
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
