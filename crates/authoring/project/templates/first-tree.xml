<!-- A tree to start from. Each branch is something that players do, with what nearly always held when they did.
     The branches that they most often took when they could come first. Make it the tree of a sensible player.
     A branch whose target is gone ends without failing, so that the tree starts again from the top. -->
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
      <Fallback>
        <ReactiveSequence>
          <MoveTo target="{target}"/>
          <Act verb="{{ branch.verb }}" target="{target}"/>
        </ReactiveSequence>
        <Inverter name="the target is gone">
          <InRange target="{target}" range="1e9"/>
        </Inverter>
      </Fallback>
{%- else %}
      <Act verb="{{ branch.verb }}"/>
{%- endif %}
    </Sequence>
  </BehaviorTree>
{%- endfor %}
</root>

