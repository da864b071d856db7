package jobstats.core.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import jobstats.core.fault.Failure;
import org.junit.jupiter.api.Test;

class CommandTest {
  private static Command shell(String script, Duration deadline) {
    return new Command(List.of("/bin/sh", "-c", script), Map.of("ONLY", "this"), deadline);
  }

  private static Command shell(String script) {
    return shell(script, Duration.ofSeconds(60));
  }

  @Test
  void givesOnlyItsOwnEnvironment() {
    assertThat(shell("echo \"$ONLY,$HOME\"").run()).isEqualTo("this,\n");
  }

  @Test
  void fullPipesDoNotBlockIt() {
    String input = "é".repeat(500_000);
    assertThat(shell("head -c 500000 /dev/zero >&2; cat").run(input)).isEqualTo(input);
  }

  @Test
  void quotesTheProgramsOwnError() {
    assertThatThrownBy(shell("printf 'no\\033 way\\n' >&2; exit 3")::run)
        .hasMessage("sh failed with exit status 3: no\\x1b way");
  }

  @Test
  void namesAMissingProgram() {
    assertThatThrownBy(
            new Command(List.of("/nowhere/sacct"), Map.of(), Duration.ofSeconds(60))::run)
        .isInstanceOf(Failure.class)
        .hasMessageStartingWith("cannot run /nowhere/sacct");
  }

  @Test
  void ourOwnTimeDoesNotCountAgainstIt() {
    List<Integer> sizes = new ArrayList<>();

    shell("head -c 500000 /dev/zero", Duration.ofSeconds(2))
        .run(
            "",
            output -> {
              sizes.add(output.readNBytes(1000).length);
              shell("sleep 3").run();
              sizes.add(output.readAllBytes().length);
            });

    assertThat(sizes).containsExactly(1000, 499_000);
  }

  @Test
  void endsTheProgramAtItsDeadline() {
    List<CompletableFuture<ProcessHandle>> exits = new CopyOnWriteArrayList<>();
    Command.Reading reading =
        output -> {
          long pid =
              Long.parseLong(new BufferedReader(new InputStreamReader(output, UTF_8)).readLine());
          exits.add(ProcessHandle.of(pid).orElseThrow().onExit());
        };
    assertThatThrownBy(
            () ->
                shell("trap '' TERM; echo $$; exec sleep 600", Duration.ofSeconds(2))
                    .run("", reading))
        .hasMessage("sh did not finish within 2 s");
    assertThat(exits.getFirst()).succeedsWithin(Duration.ofSeconds(60));
  }
}
