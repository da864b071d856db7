package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.lab;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.accounting.NamedJobs;
import jobstats.core.config.Config;
import jobstats.core.config.StoreConfig;
import jobstats.core.fault.Log;
import jobstats.core.job.Attempt;
import jobstats.core.job.CountGaps;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.job.SlurmCounts;
import jobstats.core.job.Steps;
import jobstats.core.slurm.Slurm;
import jobstats.core.sql.Database;
import jobstats.core.sql.SingleConnection;
import jobstats.lab.cluster.Site;
import jobstats.web.identity.Caller;
import jobstats.web.identity.Passwd;
import jobstats.web.identity.User;
import jobstats.web.identity.Viewer;
import jobstats.web.job.Jobs;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** sacct and SQL give the same answers, from one real slurmdbd and its tables. */
class JobRepositoryIT {
  private static final long HOUR = 3600;
  private static final long DAY = 24 * HOUR;
  private static final int REQUEUED = 0x400;
  private static final int RESIZING = 0x2000;

  /** Users that every Debian has. */
  private static final User OWNER = new User(6, "man");

  private static final User OTHER = new User(10, "uucp");

  private static final JobScope ONE = new JobScope(List.of(), List.of("one"), List.of());
  private static final JobScope BOTH = new JobScope(List.of(), List.of("One", "two"), List.of());
  private static final Map<Long, String> NAMES = new HashMap<>();

  private static Site site;
  private static Database database;
  private static JobRepository sacct;
  private static JobRepository sql;
  private static long now;

  @BeforeAll
  static void makeJobs() {
    now = Instant.now().getEpochSecond();
    lab().run("sacctmgr", "-i", "add", "account", "one,two").checked();
    lab()
        .run("sacctmgr", "-i", "add", "user", "man,uucp", "account=one,two", "defaultaccount=one")
        .checked();
    MadeJob plain = add("plain", MadeJob.endedAgo(2 * DAY, HOUR));
    add("failed", MadeJob.endedAgo(DAY, HOUR).with("state", 5).with("exit_code", 3 << 8));
    add("running", MadeJob.running(HOUR + 60));
    add("elsewhere", MadeJob.endedAgo(DAY, HOUR).with("partition", "whole"), OTHER, "two");
    MadeJob twice = add("twice", MadeJob.endedAgo(3 * DAY, HOUR).with("state", REQUEUED));
    add("twice", twice.next(DAY / 2, 2 * HOUR));
    MadeJob waits = add("waits", MadeJob.endedAgo(DAY, HOUR).with("state", REQUEUED));
    add(
        "waits",
        waits
            .next(0, 0)
            .with("state", 0)
            .with("time_start", 0)
            .with("time_end", 0)
            .with("nodelist", "None assigned"));
    MadeJob shrunk =
        add("shrunk", MadeJob.endedAgo(4 * DAY, HOUR).holding(2, 4, 0).with("state", RESIZING));
    add("shrunk", shrunk.next(0, 2 * HOUR).with("state", 6));
    MadeJob recycled = add("recycled", MadeJob.endedAgo(20 * DAY, HOUR), OTHER, "one");
    add("recycled", recycled.next(15 * DAY, 2 * HOUR).with("time_submit", now - 6 * DAY));

    site = SharedLab.siteForPastJobs();
    InstantSource clock = InstantSource.fixed(Instant.ofEpochSecond(now + 1));
    sacct =
        new Slurm(Config.load(Optional.of(site.configFile())).slurm(), Log.SILENT)
            .jobs(Optional.of(lab().cluster()), clock);
    database =
        new SingleConnection(
            new StoreConfig.Login(lab().optionFile(), lab().variable("LAB_DB_NAME")));
    Viewer manager = new Viewer(new User(0, "root"), true, () -> null, Caller.Proof.MUNGE);
    sql =
        new Jobs(database, new Passwd(), clock, Log.SILENT)
            .find(manager, lab().cluster(), JobId.of(plain.id), OptionalLong.empty())
            .seen();
  }

  @AfterAll
  static void stop() {
    database.close();
    site.close();
  }

  static Stream<Arguments> queries() {
    JobQuery month = JobQuery.of(ONE).since(now - 30 * DAY);
    JobQuery last =
        new JobQuery(ONE, Set.of(), Set.of(), Set.of(), month.from(), JobQuery.OPEN, false);
    return Stream.of(
        arguments(
            month,
            "failed 1, plain 1, recycled 1, recycled 2, running 1, shrunk 3, twice 1, twice 2,"
                + " waits 1"),
        arguments(
            last,
            "failed 1, plain 1, recycled 1, recycled 2, running 1, shrunk 3, twice 2, waits 1"),
        arguments(last.between(now - 25 * DAY, now - 10 * DAY), "recycled 1"),
        arguments(last.between(now - 3 * DAY - HOUR, now - 3 * DAY + HOUR), "twice 1"),
        arguments(month.withScope(BOTH.withUsers(List.of("uucp"))), "elsewhere 1, recycled 1"),
        arguments(
            month.withScope(BOTH.withUsers(List.of("" + OTHER.uid()))), "elsewhere 1, recycled 1"),
        arguments(
            month.withScope(new JobScope(List.of(), BOTH.accounts(), List.of("whole"))),
            "elsewhere 1"),
        arguments(month.named(Set.of("twice", "plain")), "plain 1, twice 1, twice 2"),
        arguments(month.inStates(Set.of(JobState.TIMEOUT)), "shrunk 3"),
        arguments(month.inStates(Set.of(JobState.FAILED, JobState.RUNNING)), "failed 1, running 1"),
        arguments(last.inStates(Set.of(JobState.REQUEUED)), "twice 1, waits 1"),
        arguments(JobQuery.running(ONE), "running 1"),
        arguments(
            month
                .inStates(Set.of(JobState.RUNNING))
                .between(now - 2 * DAY - 60, now - 2 * DAY + 60),
            "plain 1"),
        arguments(
            JobQuery.of(JobScope.ALL).withIds(ids("recycled", "waits")),
            "recycled 1, recycled 2, waits 1"));
  }

  /** Each attempt is named with its hours. */
  @ParameterizedTest
  @MethodSource("queries")
  void bothSelectTheSameAttempts(JobQuery query, String expected) {
    List<Attempt> bySacct = attempts(sacct, query);

    assertThat(
            bySacct.stream()
                .map(one -> one.details().name() + " " + one.job().span() / HOUR)
                .sorted())
        .containsExactly(expected.split(", ", -1));
    assertThat(attempts(sql, query))
        .map(JobRepositoryIT::facts)
        .isEqualTo(bySacct.stream().map(JobRepositoryIT::facts).toList());
  }

  @Test
  void bothKnowWhichJobAnIdNamesAndThatOneWaits() {
    for (JobRepository source : List.of(sacct, sql)) {
      List<JobId> ids = ids("recycled", "waits");
      List<JobRecord> parts = new ArrayList<>();
      try (NamedJobs jobs = source.named(ids, Detail.REPORTED)) {
        ids.forEach(id -> jobs.forEachPart(id, parts::add));
      }
      assertThat(parts)
          .map(job -> job.details().user() + " " + job.attempts().size() + " " + job.isWaiting())
          .containsExactly("man 1 false", "man 1 true");
    }
  }

  @Test
  void bothGiveTheSameHistory() {
    JobQuery query = JobQuery.of(ONE).named(Set.of("shrunk", "waits")).since(now);
    for (JobRepository source : List.of(sacct, sql)) {
      List<JobRecord> jobs = new ArrayList<>();
      source.history(query, Duration.ofDays(365), Detail.LISTED, jobs::add);
      assertThat(jobs)
          .flatMap(JobRecord::attempts)
          .map(one -> one.rows().size())
          .containsExactlyInAnyOrder(1, 2);
      assertThat(jobs).filteredOn(JobRecord::isWaiting).hasSize(1);
    }
  }

  @Test
  void bothGiveARealJobsStepsAndBytes() {
    long id =
        lab()
            .submit(
                """
                ulimit -c 0
                srun -J copy sh -c 'dd if=/dev/zero of=/dev/null bs=1M count=200; sleep 2'
                srun -J crash sh -c 'kill -SEGV $$'
                true
                """,
                "--mem=100M",
                "--acctg-freq=task=1");
    lab().awaitEnd(id);
    Attempt job =
        attempts(sql, JobQuery.of(JobScope.ALL).withIds(List.of(JobId.of(id)))).getFirst();
    SharedLab.soon()
        .until(
            () ->
                lab()
                    .sql(
                        "SELECT id_step FROM lab_step_table s JOIN lab_job_table j USING"
                            + " (job_db_inx) WHERE s.time_end = 0 AND id_job = "
                            + id)
                    .isEmpty());
    for (JobRepository source : List.of(sacct, sql)) {
      SlurmCounts counts = source.withSteps(job).counts();
      assertThat(counts.readBytes()).isCloseTo(200 << 20, withinPercentage(5));
      assertThat(counts.writtenBytes()).isCloseTo(200 << 20, withinPercentage(5));
      assertThat(counts.steps().failed())
          .map(step -> step.id() + " " + step.name() + " " + step.ending().signal())
          .containsExactly("1 crash 11");
    }
    assertThat(steps(sql.withSteps(job))).isEqualTo(steps(sacct.withSteps(job)));
  }

  @Test
  void bothCountAndEndAStepWhoseEndWasLostWithItsJob() {
    MadeJob made =
        MadeJob.lasting(HOUR)
            .with("job_name", "lost")
            .with("state", 6)
            .insert()
            .step(0, 0, 60, 30, 2, 4e9)
            .step(1, 30, 90, 50, 1, 1e9);
    lab()
        .sql(
            "UPDATE lab_step_table s JOIN lab_job_table j USING (job_db_inx) SET s.time_end = 0,"
                + " s.state = 1 WHERE id_step = 1 AND id_job = "
                + made.id);
    JobQuery query = JobQuery.of(JobScope.ALL).named(Set.of("lost")).since(now - 30 * DAY);
    for (JobRepository source : List.of(sacct, sql)) {
      assertThat(source.attempts(query, Set.of(Detail.COUNTS)).getFirst().counts())
          .isEqualTo(
              new SlurmCounts(
                  80, 5e9, 0, 0, 0, 0, Steps.NONE, new CountGaps(true, false, false, false, 0)));
      Steps steps = source.attempts(query, Set.of(Detail.STEPS)).getFirst().counts().steps();
      assertThat(steps.others())
          .map(step -> step.state() + " " + step.seconds())
          .containsExactly("COMPLETED 60", "TIMEOUT 3570");
    }
  }

  @Test
  void aJobThatCrossesAnEdgeOfTheSpanHasAllItsSteps() {
    MadeJob made =
        MadeJob.lasting(HOUR)
            .with("job_name", "crossing")
            .insert()
            .step(0, 0, 600, 500, 1, 4e9)
            .step(1, 3000, HOUR, 100, 1, 1e9);
    JobQuery named = JobQuery.of(JobScope.ALL).named(Set.of("crossing"));
    for (JobQuery query :
        List.of(
            named.since(made.start + 2000), named.between(made.start - 60, made.start + 2000))) {
      for (JobRepository source : List.of(sacct, sql)) {
        List<Attempt> found = new ArrayList<>(source.attempts(query, Set.of(Detail.COUNTS)));
        source.history(
            query, Duration.ZERO, Set.of(Detail.COUNTS), job -> found.addAll(job.attempts()));
        assertThat(found)
            .map(one -> List.of(one.counts().cpuSeconds(), one.counts().peakBytes()))
            .containsExactly(List.of(600.0, 4e9), List.of(600.0, 4e9));
      }
    }
  }

  @Test
  void anAccountThatMayNotReadStepsLosesNothingElse(@TempDir Path directory) throws IOException {
    MadeJob made = MadeJob.lasting(HOUR).insert().step(0, 0, 60, 30, 1, 1e9);
    lab()
        .sql(
            "CREATE USER stepless@'127.0.0.1' IDENTIFIED BY 'lab'; GRANT SELECT ON tres_table TO"
                + " stepless@'127.0.0.1'; GRANT SELECT ON qos_table TO stepless@'127.0.0.1'; GRANT"
                + " SELECT ON lab_job_table TO stepless@'127.0.0.1'");
    Path options =
        Files.writeString(
            directory.resolve("my.cnf"),
            "[client]\nhost=127.0.0.1\nuser=stepless\npassword=lab\nport="
                + lab().variable("LAB_DB_PORT")
                + "\n");
    try (Database narrow =
        new SingleConnection(new StoreConfig.Login(options, lab().variable("LAB_DB_NAME")))) {
      JobRepository source =
          new Jobs(narrow, new Passwd(), InstantSource.system(), Log.SILENT)
              .find(
                  new Viewer(new User(0, "root"), true, () -> null, Caller.Proof.MUNGE),
                  lab().cluster(),
                  JobId.of(made.id),
                  OptionalLong.empty())
              .seen();
      JobQuery query = JobQuery.of(JobScope.ALL).withIds(List.of(JobId.of(made.id)));
      assertThat(source.attempts(query, Detail.plus(Detail.REPORTED, Detail.STEPS)))
          .isEqualTo(attempts(sql, query));
    }
  }

  private static List<List<Object>> steps(Attempt job) {
    Steps steps = job.counts().steps();
    return Stream.concat(steps.failed().stream(), steps.others().stream())
        .map(
            step ->
                List.<Object>of(
                    step.id(),
                    step.name(),
                    step.start(),
                    step.seconds(),
                    step.state(),
                    step.ending().exitCode(),
                    step.counts().withCpuSeconds(0)))
        .toList();
  }

  private static List<Attempt> attempts(JobRepository source, JobQuery query) {
    return source.attempts(query, Detail.REPORTED).stream()
        .sorted(
            Comparator.comparingLong((Attempt one) -> one.job().rawId())
                .thenComparingLong(one -> one.job().start()))
        .toList();
  }

  private static List<Object> facts(Attempt one) {
    JobDetails details = one.details();
    return List.of(
        one.job(),
        one.state(),
        one.rows().size(),
        details.user(),
        details.account(),
        details.partition(),
        details.qos(),
        details.timeLimit(),
        details.submission().uid(),
        details.submission().time(),
        details.ending().exitCode());
  }

  private static List<JobId> ids(String... names) {
    return Stream.of(names)
        .flatMap(name -> NAMES.keySet().stream().filter(id -> NAMES.get(id).equals(name)))
        .map(JobId::of)
        .toList();
  }

  private static MadeJob add(String name, MadeJob job) {
    return add(name, job, OWNER, "one");
  }

  private static MadeJob add(String name, MadeJob job, User user, String account) {
    NAMES.put(job.id, name);
    String association =
        lab()
            .sql(
                "SELECT id_assoc FROM %s_assoc_table WHERE acct = '%s' AND user = '%s'"
                    .formatted(lab().cluster(), account, user.name()))
            .getFirst()
            .getFirst();
    return job.with("job_name", name)
        .with("id_user", user.uid())
        .with("account", account)
        .with("id_assoc", association)
        .insert();
  }
}
