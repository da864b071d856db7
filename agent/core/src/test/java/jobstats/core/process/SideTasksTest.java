package jobstats.core.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class SideTasksTest {
  @Test
  void closingEndsAProgramThatStillRuns() throws Exception {
    CompletableFuture<Long> pid = new CompletableFuture<>();
    Command slow =
        new Command(
            List.of("/bin/sh", "-c", "echo $$; exec /bin/sleep 600"),
            Map.of(),
            Duration.ofMinutes(10));
    ProcessHandle program;
    try (SideTasks tasks = new SideTasks()) {
      tasks.start(
          () -> {
            slow.run(
                "",
                in ->
                    pid.complete(
                        Long.parseLong(
                            new BufferedReader(new InputStreamReader(in, UTF_8)).readLine())));
            return true;
          });
      program = ProcessHandle.of(pid.get(60, TimeUnit.SECONDS)).orElseThrow();
    }
    assertThat(program.onExit()).succeedsWithin(Duration.ofSeconds(60));
  }
}
