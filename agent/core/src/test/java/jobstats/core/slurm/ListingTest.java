package jobstats.core.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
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
  private static NamedJobs listing(String id, String... lines) {
    Listing listing = empty();
    listing.add(List.of(part(listing, QueryPiece.whole(JobQuery.of(JobScope.ALL)), lines)));
    return new NamedJobs(listing, Set.of(new JobId(id)), Optional.empty());
  }

  private static Listing empty() {
    return new Listing(
        new SacctOutput("|", FIELDS),
        new CutRows(FIELDS),
        new OuterSizes(JobQuery.of(JobScope.ALL), false),
        InstantSource.system());
  }

  private static Listing.Part part(Listing listing, QueryPiece piece, String... lines) {
    StringBuilder text = new StringBuilder();
    for (String line : lines) {
      String[] cells = line.split(" ", -1);
      text.append(String.join("|", cells))
          .repeat("|", FIELDS.size() - cells.length + 1)
          .append('\n');
    }
    return listing.read(
        piece,
        reading -> {
          try {
            reading.read(new ByteArrayInputStream(text.toString().getBytes(UTF_8)));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private static List<String> parts(NamedJobs listing, String id) {
    List<String> labels = new ArrayList<>();
    listing.forEachPart(new JobId(id), job -> labels.add(job.label()));
    return labels;
  }

  @ParameterizedTest
  @ValueSource(ints = {1000, 2000})
  void aResizedJobsRowsAreOneAttemptHoweverFarApart(int laterStart) {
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
  void aJobThatWaitsAgainHasTheAttemptsThatRan() {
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
  void anEarlierJobWithTheIdIsNoAttemptAndNoTask() {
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
  void stepsMemoryAddsUpOnlyWhileTheyRunTogether(int secondStart, double gigabytes) {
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
  void aListingLargerThanItsMemoryIsReadAsOftenAsWanted() {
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

  @Test
  void piecesAreMergedInSacctsOrderWithEachRowOnceAndItsOwnSteps() {
    List<QueryPiece> pieces =
        QueryPiece.within(
            JobQuery.of(JobScope.ALL).between(0, 2000), Duration.ofSeconds(1001), 5000);
    List<JobRecord> jobs = new ArrayList<>();
    try (Listing listing = empty()) {
      listing.add(
          List.of(
              part(
                  listing,
                  pieces.getFirst(),
                  "7_2 8 u COMPLETED 10 20 30",
                  "7_10 9 u COMPLETED 10 20 30",
                  "11 11 u REQUEUED 15 20 999",
                  "12 12 u COMPLETED 16 20 1000",
                  "12.0 12.0  COMPLETED 20 20 1000 0  mem=1G"),
              part(
                  listing,
                  pieces.getLast(),
                  "6 6 u COMPLETED 10 1100 1200",
                  "7_9 10 u COMPLETED 10 1100 1200",
                  "7_9.0 10.0  COMPLETED 1100 1100 1200 0  mem=2G",
                  "7_[11-20] 7 u PENDING 10",
                  "12 12 u COMPLETED 16 20 1000",
                  "11 11 u RUNNING 999 1100")));
      listing.forEach(jobs::add);
    }

    assertThat(jobs)
        .map(
            job ->
                job.label()
                    + " "
                    + job.lines().size()
                    + " "
                    + (long) job.lines().getFirst().counts().peakBytes() / (1 << 30))
        .containsExactly(
            "6 1 0", "7_2 1 0", "7_9 1 2", "7_10 1 0", "7_[11-20] 1 0", "12 1 0", "11 2 0");
  }

  @Test
  void onlyAWideQueryUpToThePresentIsHalved() {
    long now = 1_800_000_000;
    JobQuery week = JobQuery.of(JobScope.ALL).since(now - 7 * 86_400);
    List<Field> fields = List.of(Field.ELIGIBLE);

    assertThat(QueryPiece.halves(week, fields, now)).hasSize(2);
    assertThat(QueryPiece.halves(week, List.of(Field.ELIGIBLE, Field.USAGE), now)).hasSize(1);
    assertThat(
            List.of(
                week.since(now - 86_400),
                week.between(week.from(), now - 1),
                week.withScope(JobScope.ALL.withUsers(List.of("u"))),
                week.inStates(Set.of(JobState.FAILED))))
        .allMatch(query -> QueryPiece.halves(query, fields, now).size() == 1);
  }
}
