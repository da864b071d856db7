package jobstats.core.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobScope;
import jobstats.core.accounting.NamedJobs;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ListingTest {
  private static final List<Field> FIELDS =
      List.of(
          Field.JOB_ID,
          Field.RAW_ID,
          Field.USER,
          Field.STATE,
          Field.SUBMIT,
          Field.START,
          Field.END,
          Field.SUSPENDED,
          Field.TRES,
          Field.USAGE);

  /** Each line has the fields above, or the first of them, with spaces between. */
  private static NamedJobs listing(String id, String... lines) throws IOException {
    StringBuilder text = new StringBuilder();
    for (String line : lines) {
      String[] cells = line.split(" ", -1);
      text.append(String.join("|", cells))
          .repeat("|", FIELDS.size() - cells.length + 1)
          .append('\n');
    }
    Listing listing =
        new Listing(new SacctOutput("|", FIELDS), new CutRows(FIELDS), InstantSource.system());
    listing.add(
        List.of(
            listing.read(
                QueryPiece.whole(JobQuery.of(JobScope.ALL)),
                reading -> {
                  try {
                    reading.read(new ByteArrayInputStream(text.toString().getBytes(UTF_8)));
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                })));
    return new NamedJobs(listing, Set.of(new JobId(id)), Optional.empty());
  }

  private static List<String> parts(NamedJobs listing, String id) {
    List<String> labels = new ArrayList<>();
    listing.forEachPart(new JobId(id), job -> labels.add(job.label()));
    return labels;
  }

  @ParameterizedTest
  @ValueSource(ints = {1000, 2000})
  void aResizedJobsRowsAreOneAttemptHoweverFarApart(int laterStart) throws IOException {
    try (NamedJobs listing =
        listing(
            "7",
            "7 7 u RESIZING 990 1000 2000 00:01:40 cpu=8",
            "8 8 u COMPLETED 995 1000 1500",
            "7 7 u COMPLETED 2000 " + laterStart + " 2600 00:00:00 cpu=2")) {
      Attempt attempt = listing.attempts(new JobId("7")).getLast();
      assertThat(attempt.rows()).map(row -> row.job().runSeconds()).containsExactly(900L, 600L);
      assertThat(attempt.job().runSeconds()).isEqualTo(1500);
      assertThat(attempt.job().allocation().cpus()).isEqualTo(8);
      assertThat(attempt.state()).isEqualTo(JobState.COMPLETED);
    }
  }

  @Test
  void aJobThatWaitsAgainHasTheAttemptsThatRan() throws IOException {
    try (NamedJobs listing =
        listing(
            "7",
            "7 7 u FAILED 990 1000 2000",
            "7 7 u REQUEUED 2100 2200 2300",
            "7 7 u PENDING 2300")) {
      assertThat(listing.attempts(new JobId("7")))
          .map(Attempt::state)
          .containsExactly(JobState.FAILED, JobState.REQUEUED);
      List<JobRecord> jobs = new ArrayList<>();
      listing.forEach(jobs::add);
      assertThat(jobs)
          .singleElement()
          .matches(
              job ->
                  job.earlierAttempts() == 1
                      && job.isWaiting()
                      && job.presentAttempt().isEmpty()
                      && !job.hasEnded());
    }
  }

  @Test
  void anEarlierJobWithTheIdIsNoAttemptAndNoTask() throws IOException {
    try (NamedJobs listing =
        listing(
            "7",
            "7_1 8 u COMPLETED 10 20 30",
            "7_2 7 u COMPLETED 10 20 30",
            "7_5 9 u COMPLETED 900000 900010 900020",
            "7_6 7 u COMPLETED 900000 900010 900020")) {
      assertThat(listing.attempts(new JobId("7"))).hasSize(1);
      assertThat(parts(listing, "7")).containsExactly("7_5", "7_6");
    }
    try (NamedJobs listing =
        listing(
            "7",
            "7_1 8 u COMPLETED 10 20 30",
            "7_2 7 u COMPLETED 10 20 30",
            "7 7 v COMPLETED 40 50 60")) {
      assertThat(parts(listing, "7")).containsExactly("7");
    }
  }

  @ParameterizedTest
  @CsvSource({"150, 6", "200, 4"})
  void stepsMemoryAddsUpOnlyWhileTheyRunTogether(int secondStart, double gigabytes)
      throws IOException {
    try (NamedJobs listing =
        listing(
            "7",
            "7 7 u COMPLETED 90 100 300 0 mem=8G",
            "7.batch 7.batch  COMPLETED 100 100 300 0  mem=3G",
            "7.0 7.0  COMPLETED 100 100 200 0  cpu=1,mem=4G,vmem=9G",
            "7.1 7.1  COMPLETED 100 " + secondStart + " 300 0  mem=2G")) {
      List<Attempt> attempts = new ArrayList<>();
      listing.forEach(job -> attempts.addAll(job.attempts()));
      assertThat(attempts.getFirst().counts().peakBytes()).isEqualTo(gigabytes * (1 << 30));
    }
  }

  @Test
  void aListingLargerThanItsMemoryIsReadAsOftenAsWanted() throws IOException {
    String[] tasks =
        IntStream.range(0, 50_000)
            .mapToObj(i -> "7_" + i + " " + (7 + i) + " " + "u".repeat(100) + " COMPLETED 1 2 3")
            .toArray(String[]::new);
    try (NamedJobs listing = listing("7", tasks)) {
      assertThat(parts(listing, "7"))
          .hasSize(50_000)
          .endsWith("7_49999")
          .isEqualTo(parts(listing, "7"));
    }
  }
}
