<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequence name="pick berries">
      <Scan kinds="bush" into="{bushes}"/>
      <Filter name="it is ripe" list="{bushes}" keep="it.ripe" into="{ripe}"/>
      <SetFromList name="the nearest" list="{ripe}" into="{bush}"/>
      <MoveTo target="{bush}"/>
      <Act verb="pick" target="{bush}"/>
    </Sequence>
  </BehaviorTree>
</root>
