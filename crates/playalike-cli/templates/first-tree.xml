<!-- A tree to start from. Each branch is something that players do, with what nearly always held when they did.
     The branches that they most often took when they could come first. Make it the tree of a sensible player.
     Once a target is gone, `_while` ends its branch without failing, so the tree starts again from the top. -->
<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <Fallback>
{%- for branch in branches %}
      <SubTree ID="{{ branch.id }}" name="{{ branch.name }}"/>
{%- endfor %}
    </Fallback>
  </BehaviorTree>
{%- for branch in branches %}

  <!-- Players did this {{ branch.times }}. -->
  <BehaviorTree ID="{{ branch.id }}">
    <Sequence>
{%- if !branch.check.is_empty() %}
      <Check if="{{ branch.check|attribute|safe }}"/>
{%- endif %}
{%- if let Some(kind) = branch.kind %}
      <Scan kinds="{{ kind }}" into="{found}"/>
{%- if !branch.keep.is_empty() %}
      <Filter list="{found}" keep="{{ branch.keep|attribute|safe }}" into="{fitting}"/>
      <SetFromList name="the nearest" list="{fitting}" into="{target}"/>
{%- else %}
      <SetFromList name="the nearest" list="{found}" into="{target}"/>
{%- endif %}
      <ReactiveSequence _while="{{ branch.target_lasts|attribute|safe }}">
        <MoveTo target="{target}"/>
        <Act verb="{{ branch.verb }}" target="{target}"/>
      </ReactiveSequence>
{%- else %}
      <Act verb="{{ branch.verb }}"/>
{%- endif %}
    </Sequence>
  </BehaviorTree>
{%- endfor %}
</root>

