<!-- A command prints its own progress and errors. Of the log, it shows only the writer's warnings. -->
<configuration>
  <appender name="STDERR" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>warning: %msg%n%nopex</pattern>
    </encoder>
  </appender>
  <logger name="matrixonewriter" level="WARN"/>
  <!-- Retries and rejected rows are in the command's own report. -->
  <logger name="matrixonewriter.server.Retry" level="OFF"/>
  <logger name="matrixonewriter.job.JobLog" level="OFF"/>
  <root level="OFF">
    <appender-ref ref="STDERR"/>
  </root>
</configuration>
