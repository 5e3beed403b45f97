<?xml version="1.0" encoding="UTF-8"?>
<!-- A cook who decides on the job from what is in hand, and then picks where to do it. -->
<root BTCPP_format="4" main_tree_to_execute="Cook">
  <BehaviorTree ID="Cook">
    <Fallback>
      <Sequence name="deal with a soup">
        <Check name="the cook holds a soup" if="self.held == 'soup'"/>
        <Fallback>
          <Sequence name="serve the soup">
            <Scan kinds="hatch" into="{places}"/>
            <SetFromList name="the nearest hatch" list="{places}" into="{target}"/>
            <SubTree ID="Advance" name="to the hatch" target="{target}"/>
            <Act name="serve" verb="serve" target="{target}"/>
          </Sequence>
          <SubTree ID="PutDown" name="put the soup down"/>
        </Fallback>
      </Sequence>

      <Sequence name="deal with a dish">
        <Check name="the cook holds a dish" if="self.held == 'dish'"/>
        <Fallback>
          <Sequence name="plate a soup">
            <Scan kinds="pot" into="{places}"/>
            <Filter name="the pot is full" list="{places}" keep="it.onions == 3" into="{places}"/>
            <SetFromList name="the pot that can be plated soonest" list="{places}"
                         lowest="max(it.time_left, path(self, it) * 0.15)" into="{target}"/>
            <ReactiveSequence>
              <Check name="the pot is still full" if="target.onions == 3"/>
              <SubTree ID="Advance" name="to the full pot" target="{target}"/>
              <WaitUntil name="the soup is ready" if="target.ready" make_room="true"/>
            </ReactiveSequence>
            <Act name="plate" verb="plate" target="{target}"/>
          </Sequence>
          <SubTree ID="PutDown" name="put the dish down"/>
        </Fallback>
      </Sequence>

      <Sequence name="deal with an onion">
        <Check name="the cook holds an onion" if="self.held == 'onion'"/>
        <Fallback>
          <Sequence name="add the onion to a pot">
            <Scan kinds="pot" into="{places}"/>
            <Filter name="the pot has room" list="{places}" keep="it.onions &lt; 3" into="{places}"/>
            <SetFromList name="the fullest pot, or else the nearest" list="{places}"
                         lowest="-it.onions" into="{target}"/>
            <ReactiveSequence>
              <Check name="the pot still has room" if="target.onions &lt; 3"/>
              <SubTree ID="Advance" name="to the pot with room" target="{target}"/>
            </ReactiveSequence>
            <Act name="add" verb="add" target="{target}"/>
          </Sequence>
          <SubTree ID="PutDown" name="put the onion down"/>
        </Fallback>
      </Sequence>

      <Sequence name="find something to carry">
        <Check name="the cook's hands are empty" if="self.held == 'none'"/>
        <Fallback>
          <SubTree ID="Fetch" name="fetch a soup" item="soup" sources="counter"/>
          <!-- For a cook who is walled off from the pots, what was handed over counts as coming. -->
          <Sequence name="fetch a dish">
            <Check name="a dish is needed"
                   if="count(pot, pot.onions == 3) > count(cook, cook.held == 'dish' &amp;&amp; any(pot, reachable(cook, pot)))
                       + (any(pot, reachable(self, pot)) ? 0
                          : count(counter, counter.item == 'dish' &amp;&amp; reachable(nearest(cook), counter)))"/>
            <SubTree ID="Fetch" name="take a dish" item="dish" sources="dish_stack;counter"/>
          </Sequence>
          <Sequence name="fetch an onion">
            <Check name="an onion is needed"
                   if="sum(pot, 3 - pot.onions) > count(cook, cook.held == 'onion' &amp;&amp; any(pot, reachable(cook, pot)))
                       + (any(pot, reachable(self, pot)) ? 0
                          : count(counter, counter.item == 'onion' &amp;&amp; reachable(nearest(cook), counter)))"/>
            <SubTree ID="Fetch" name="take an onion" item="onion" sources="onion_crate;counter"/>
          </Sequence>
          <Sequence name="clear a counter">
            <Check name="the partner has nowhere to hand something over"
                   if="any(pot, reachable(self, pot)) &amp;&amp; !any(pot, reachable(nearest(cook), pot)) &amp;&amp;
                       !any(counter, counter.item == 'none' &amp;&amp; reachable(self, counter) &amp;&amp; reachable(nearest(cook), counter))"/>
            <Scan kinds="counter" into="{places}"/>
            <Filter name="the partner can reach it" list="{places}" keep="reachable(nearest(cook), it)" into="{places}"/>
            <SetFromList name="the nearest full counter" list="{places}" into="{target}"/>
            <SubTree ID="Advance" name="to the full counter" target="{target}"/>
            <Act name="clear" verb="take" target="{target}"/>
          </Sequence>
        </Fallback>
      </Sequence>

      <StepAside/>
    </Fallback>
  </BehaviorTree>

  <BehaviorTree ID="Fetch">
    <Sequence>
      <Scan kinds="{sources}" into="{places}"/>
      <!-- A cook who is walled off from the pots leaves handed-over items where they are. -->
      <Filter name="the item is there to take" list="{places}" into="{places}"
              keep="it.item == item &amp;&amp; (it.kind != 'counter' || any(pot, reachable(self, pot)))"/>
      <SetFromList name="the nearest one" list="{places}" into="{target}"/>
      <ReactiveSequence>
        <Check name="the item is still there" if="target.item == item"/>
        <SubTree ID="Advance" name="to the item" target="{target}"/>
      </ReactiveSequence>
      <Act name="take" verb="take" target="{target}"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="PutDown">
    <Sequence>
      <Scan kinds="counter" into="{places}"/>
      <!-- A cook who is walled off from the pots hands things over, on a counter that both reach. -->
      <Filter name="the counter is free and of use" list="{places}" into="{places}"
              keep="it.item == 'none' &amp;&amp; (any(pot, reachable(self, pot)) || reachable(nearest(cook), it))"/>
      <SetFromList name="the nearest counter" list="{places}" into="{target}"/>
      <SubTree ID="Advance" name="to the counter" target="{target}"/>
      <Act name="put" verb="put" target="{target}"/>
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
      <!-- Cooks know more than the features tell, and agents who drew on all of that doubt would blunder. -->
      <Sharpen choices="2" steps="1.7"/>
      <!-- A cook who kept to a choice would go on to do the job that the partner has just done. -->
      <Reconsider value="nearest(cook).held"/>
      <Notice name="the partner's item" value="nearest(cook).held"/>
      <Notice name="the number of full pots" value="count(pot, pot.onions == 3)"/>
      <Notice name="a soup is ready" value="any(pot, pot.ready)"/>
      <Notice name="every pot is full" value="!any(pot, pot.onions &lt; 3)"/>
      <Notice name="a pot lacks just one onion" value="any(pot, pot.onions == 2)"/>
      <Notice name="the number of onions that the pots lack" value="sum(pot, 3 - pot.onions)"/>
      <Notice name="the shortest cooking time left" value="least(pot, pot.time_left)"/>
      <Notice name="the number of onions on counters" value="min(3, count(counter, counter.item == 'onion'))"/>
      <Notice name="the number of dishes on counters" value="min(2, count(counter, counter.item == 'dish'))"/>
      <Notice name="every onion that the pots lack is in hand" value="sum(pot, 3 - pot.onions) &lt;= count(cook, cook.held == 'onion')"/>
      <Notice name="the partner is stuck with an onion" value="nearest(cook).held == 'onion' &amp;&amp; !any(pot, pot.onions &lt; 3)"/>
      <Notice name="a soup is ready and nobody has a dish" value="any(pot, pot.ready) &amp;&amp; !any(cook, cook.held == 'dish')"/>
      <Notice name="the partner is free and nearer to the dishes"
              value="nearest(cook).held == 'none' &amp;&amp; least(dish_stack, path(nearest(cook), dish_stack)) &lt; least(dish_stack, path(self, dish_stack))"/>
      <Notice name="the number of onions under way that have no dish"
              value="min(6, max(-1, sum(pot, pot.onions) + count(counter, counter.item == 'onion') + count(cook, cook.held == 'onion')
                     - 3 * (count(counter, counter.item == 'dish') + count(cook, cook.held == 'dish'))))"/>
      <Notice name="three onions under way have no dish"
              value="sum(pot, pot.onions) + count(counter, counter.item == 'onion') + count(cook, cook.held == 'onion')
                     - 3 * (count(counter, counter.item == 'dish') + count(cook, cook.held == 'dish')) >= 3"/>
      <Notice name="the cook can reach a pot" value="any(pot, reachable(self, pot))"/>
      <Notice name="the partner's route to the target" value="path(nearest(cook), it)"/>
      <Notice name="the partner is nearer to the target" value="path(nearest(cook), it) &lt; path(self, it)"/>
      <Notice name="the partner is on the way to the target"
              value="path(self, nearest(cook)) + path(nearest(cook), it) &lt;= path(self, it)"/>
      <Notice name="the route from the target to a pot" value="least(pot, path(it, pot))"/>
    </Sequence>
  </BehaviorTree>
</root>
