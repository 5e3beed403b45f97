<?xml version="1.0" encoding="UTF-8"?>
<!-- A cook who picks the most pressing station, walks there, and then does what it calls for. -->
<root BTCPP_format="4" main_tree_to_execute="Cook">
  <BehaviorTree ID="Cook">
    <Fallback>
      <Sequence name="work at a station">
        <SubTree ID="AcquireTarget" name="pick a station" target="{target}"/>
        <ReactiveSequence>
          <Check name="the station is still of use"
                 if="self.held == 'none' ? target.item != 'none'
                     : target.kind != 'pot' || (target.onions == 3) == (self.held == 'dish')"/>
          <SubTree ID="Advance" name="to the station" target="{target}"/>
          <WaitUntil name="any soup to be plated is ready" make_room="true"
                     if="self.held != 'dish' || target.kind != 'pot' || target.ready"/>
        </ReactiveSequence>
        <Fallback>
          <Sequence name="pick something up">
            <Check name="the cook's hands are empty" if="self.held == 'none'"/>
            <Act name="take" verb="take" target="{target}"/>
          </Sequence>
          <Sequence name="serve the soup">
            <Check name="the station is a hatch" if="target.kind == 'hatch'"/>
            <Act name="serve" verb="serve" target="{target}"/>
          </Sequence>
          <Sequence name="add the onion to a pot">
            <Check name="the cook brings an onion to a pot" if="target.kind == 'pot' &amp;&amp; self.held == 'onion'"/>
            <Act name="add" verb="add" target="{target}"/>
          </Sequence>
          <Sequence name="plate a soup">
            <Check name="the cook brings a dish to a pot" if="target.kind == 'pot' &amp;&amp; self.held == 'dish'"/>
            <Act name="plate" verb="plate" target="{target}"/>
          </Sequence>
          <Sequence name="put something down">
            <Check name="the station is a counter" if="target.kind == 'counter'"/>
            <Act name="put" verb="put" target="{target}"/>
          </Sequence>
        </Fallback>
      </Sequence>
      <StepAside/>
    </Fallback>
  </BehaviorTree>

  <BehaviorTree ID="AcquireTarget">
    <Sequence>
      <!-- A cook who is walled off from the pots is a supplier, and hands things over on counters. -->
      <SetControlVar value="!any(pot, reachable(self, pot))" into="{is_supplier}"/>
      <SetControlVar into="{needs_dish}"
                     value="count(pot, pot.onions == 3) > count(cook, cook.held == 'dish')
                            + is_supplier * count(counter, counter.item == 'dish' &amp;&amp; reachable(nearest(cook), counter))"/>
      <SetControlVar into="{needs_onion}"
                     value="sum(pot, 3 - pot.onions) > count(cook, cook.held == 'onion')
                            + is_supplier * count(counter, counter.item == 'onion' &amp;&amp; reachable(nearest(cook), counter))"/>
      <Scan kinds="hatch;pot;dish_stack;onion_crate;counter" into="{stations}"/>
      <Filter name="there is work at the station" list="{stations}" into="{stations}"
              keep="self.held == 'none'
                      ? (it.item == 'soup' || it.item == 'dish' &amp;&amp; needs_dish || it.item == 'onion' &amp;&amp; needs_onion)
                        &amp;&amp; !(is_supplier &amp;&amp; it.kind == 'counter')
                    : it.kind == 'counter' ? it.item == 'none' &amp;&amp; (!is_supplier || reachable(nearest(cook), it))
                    : self.held == 'soup' ? it.kind == 'hatch'
                    : self.held == 'dish' ? it.onions == 3
                    : it.onions &lt; 3"/>
      <!-- Soups before dishes before onions; a counter only as a last resort; then the nearest. -->
      <SetFromList name="the most pressing station" list="{stations}" into="{target}"
                   lowest="it.item == 'soup' ? 0 : it.item == 'dish' ? 1 : it.item == 'onion' ? 2
                           : it.kind == 'counter' ? 100
                           : self.held == 'dish' ? max(it.time_left, path(self, it) * 0.15)
                           : self.held == 'onion' ? -it.onions : 0"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Advance">
    <ReactiveFallback>
      <InRange target="{target}"/>
      <MoveTo target="{target}"/>
    </ReactiveFallback>
  </BehaviorTree>

  <!-- Never ticked: what the learner should know about this game. -->
  <BehaviorTree ID="LearningSettings">
    <Sequence>
      <DecisionInterval seconds="0.15"/>
      <Reconsider value="nearest(cook).held"/>
      <Notice name="the partner's item" value="nearest(cook).held"/>
      <Notice name="the number of full pots" value="count(pot, pot.onions == 3)"/>
      <Notice name="a soup is ready" value="any(pot, pot.ready)"/>
      <Notice name="every pot is full" value="!any(pot, pot.onions &lt; 3)"/>
      <Notice name="a pot lacks just one onion" value="any(pot, pot.onions == 2)"/>
      <Notice name="the number of onions that the pots lack" value="sum(pot, 3 - pot.onions)"/>
      <Notice name="the shortest cooking time left" value="least(pot, pot.time_left)"/>
      <Notice name="an onion lies on a counter" value="any(counter, counter.item == 'onion')"/>
      <Notice name="a dish lies on a counter" value="any(counter, counter.item == 'dish')"/>
      <Notice name="the cook can reach a pot" value="any(pot, reachable(self, pot))"/>
      <Notice name="the partner's route to the target" value="path(nearest(cook), it)"/>
      <Notice name="the partner is nearer to the target" value="path(nearest(cook), it) &lt; path(self, it)"/>
      <Notice name="the partner is on the way to the target"
              value="path(self, nearest(cook)) + path(nearest(cook), it) &lt;= path(self, it)"/>
      <Notice name="the route from the target to a pot" value="least(pot, path(it, pot))"/>
    </Sequence>
  </BehaviorTree>
</root>
