package jobstats.insight.waiting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import jobstats.core.job.JobId;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;
import jobstats.core.slurm.QueueQueries;

/** Whatever squeue, scontrol and sacctmgr say of a job, its wait is put into words. */
public final class WaitingFuzz {

  private WaitingFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {

    // What squeue prints, with | for the mark; then an empty line, and what the others print.
    String[] answers = new String(input, UTF_8).split("\n\n", 2);
    QueueQueries slurm =
        new QueueQueries(
            command ->
                command.getFirst().equals("squeue")
                    ? answers[0].replace("|", command.getLast().replaceFirst(".*:", ""))
                    : answers[answers.length - 1],
            Optional.empty());
    for (String id : List.of("7", "7_4")) {
      WhyWaiting.ask(new JobId(id), slurm, QueueVisibility.AS_ANSWERED, 1000, ZoneOffset.UTC)
          .ifPresent(
              why -> {
                assertThat(why.parts()).allMatch(part -> part.tasks() > 0);
                assertThat(why.similar().isPresent() && !why.waits()).isFalse();
                assertThat(why.request()).contains("CPU");
                assertThat(JsonReader.read(JsonWriter.compact(why.json().build()), "it"))
                    .isEqualTo(why.json().build());
              });
    }
  }
}
