package jobstats.cli.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import jobstats.insight.script.BatchScript;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchCommandTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -c 4 --greenest-within 12h --hold job.sh --help -d|--greenest-within 12h -- -c 4 --hold job.sh --help -d
          -d afterok:7 -J --config job.sh|-- -d afterok:7 -J --config job.sh
          -d --config=c.yaml -Hv --c=x job.sh|-d --config=c.yaml -- -Hv --c=x job.sh
          --cpu-freq high --cpu-profile X -n1 : -n2 -- job.sh|--cpu-profile X -- --cpu-freq high -n1 : -n2 -- job.sh
          """)
  void takesOnlyItsOwnOptions(String typed, String expected) {
    assertThat(String.join(" ", BatchCommand.ownOptionsFirst(List.of(typed.split(" ", -1)))))
        .isEqualTo(expected);
  }

  @Test
  void readsAScriptsDirectives() {
    BatchScript script =
        new BatchScript(
            """
            #!/bin/sh
            #SBATCH -t 5
            #SBATCH -N1 --time="2:00:00" # long
            #GUILT --cpu-profile=AMD EPYC 9654\s
            run
            #SBATCH -t 1
            """);
    assertThat(script.cpuProfile()).contains("AMD EPYC 9654");
    assertThat(script.directives().value("--time", "-t")).contains("2:00:00");
  }

  @ParameterizedTest
  @CsvSource({
    "90,5400",
    "1:30,90",
    "1:00:01,3601",
    "1-1,90000",
    "1-0:1,86460",
    "1-0:0:1,86401",
    "UNLIMITED,0"
  })
  void readsSlurmsTimeLimits(String limit, long seconds) {
    assertThat(BatchScript.timeLimit(limit).orElse(Duration.ZERO)).hasSeconds(seconds);
  }

  @Test
  void refusesADelayBeyondTheForecast() {
    jobstats.cli.Run run = jobstats.cli.Run.of("batch", "--greenest-within", "3d", "job.sh");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("from 1m to 48h");
  }
}
