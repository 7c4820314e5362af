<!-- The test host collects the plugin's log at every level; none of it goes to the console. -->
<configuration>
  <logger name="matrixonewriter" level="TRACE"/>
  <root level="OFF"/>
</configuration>
