package jobstats.web.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.config.StoreConfig;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.sql.Database;
import jobstats.energy.gpu.Inventories;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.job.Energy;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.SummaryFinder;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.diagnosis.IdleRule;
import jobstats.insight.diagnosis.Rules;
import jobstats.insight.totals.Summand;
import jobstats.insight.usage.UsageFacts;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.workload.Workloads;
import jobstats.lab.cluster.Executable;
import jobstats.lab.cluster.Lab;
import jobstats.lab.synthetic.JobMix;
import jobstats.service.sql.PooledDatabase;
import jobstats.web.identity.Passwd;
import jobstats.web.job.JobFeed;
import jobstats.web.job.Jobs;
import jobstats.web.state.StateDirectory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * After any sequence of faults, purges, kills and restarts, the index equals one that was filled in
 * peace. The updater runs here, against the lab's Slurm, so that rounds need no pause between them.
 */
class IndexFaultsIT {
  private static final Lab LAB = Lab.start();
  private static final MadeHistory HISTORY = new MadeHistory(LAB);
  private static final long DAY = 86_400;
  private static final int STEPS = 30;

  /** The lab's own n1 has GPUs without a type. */
  private static final Inventory NODES =
      Inventory.parse(
          "NodeName=n1 CPUTot=64 Sockets=1 CoresPerSocket=32 ThreadsPerCore=2 Gres=gpu:a100:4");

  private static final List<String> SOURCES = List.of("scontrol", "sacct", "carbon");
  private static final List<ZoneId> ZONES =
      List.of(ZoneOffset.UTC, Lab.ZONE, ZoneId.of("America/St_Johns"));

  /** Rounds are a minute apart on this clock, which must not overtake that of sacct. */
  private final long began = Instant.now().getEpochSecond() - DAY;

  private final AtomicLong now = new AtomicLong(began);
  private final InstantSource clock = () -> Instant.ofEpochSecond(now.get());
  private final List<String> story = new CopyOnWriteArrayList<>();
  private final Database real =
      new PooledDatabase(new StoreConfig.Login(LAB.optionFile(), LAB.variable("LAB_DB_NAME")), 4);

  /** The calls of Slurm's database until one fails, and what else happens then. */
  private final AtomicInteger callsLeft = new AtomicInteger(-1);

  private Runnable atFault = () -> {};
  private Path home;
  private Config config;
  private ZoneId zone = ZoneOffset.UTC;
  private UsageStore store;
  private IndexUpdater updater;
  private long purgedBefore = began - 100 * DAY;
  private int jobs;

  @BeforeEach
  void makeSite(@TempDir Path directory) throws IOException {
    home = directory;
    HISTORY.clear();
    Path sacct = home.resolve("sacct");
    Executable.write(sacct, "#!/bin/sh\n[ ! -e \"$0.down\" ] && exec /usr/bin/sacct \"$@\"\n");
    Files.writeString(
        home.resolve("carbon"),
        LongStream.range(began / 3600 - 101 * 24, began / 3600 + 24)
            .mapToObj(hour -> Instant.ofEpochSecond(hour * 3600) + "," + (100 + hour % 300))
            .collect(Collectors.joining("\n", "datetime,intensity\n", "\n")));
    config =
        Config.of(
            Optional.empty(),
            YamlFile.parse(
                """
                slurm: {conf: %s, bin_dir: %s}
                prometheus: {exporters: []}
                carbon: {csv: %2$s/carbon}
                energy: {cpu_profiles: [{name: made, cores: 96, tdp: 360}]}
                """
                    .formatted(LAB.variable("SLURM_CONF"), home),
                "the test's configuration"));
  }

  @AfterEach
  void close() {
    updater.close();
    real.close();
  }

  @AfterAll
  static void stop() {
    LAB.close();
  }

  @Test
  void jobsGetSlurmsCountsOnceTheirStepsCanBeReadAndTheirMonthIsAddedUpAgain() {
    HISTORY.add(101, began - 70 * DAY, 3600, 0);
    LAB.sql("RENAME TABLE lab_step_table TO hidden_steps");
    try {
      start("late-grant");
      IntStream.range(0, 3).forEach(_ -> round());
      assertThat(usedInMonths()).isZero();
    } finally {
      LAB.sql("RENAME TABLE hidden_steps TO lab_step_table");
    }

    IntStream.range(0, 12).forEach(_ -> round());

    assertThat(usedInMonths()).isCloseTo(1, within(1e-9));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 3})
  void theIndexEqualsOneThatWasFilledInPeace(long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    for (int job = 0; job < 10; job++) {
      addJob(random);
    }
    start("usage");
    for (int step = 0; step < STEPS; step++) {
      act(random);
      round();
    }
    purge(random);
    List<String> troubled = contents();
    Freshness freshness = updater.follower("lab").freshness();
    updater.close();

    HISTORY.unpurge();
    start("peace");
    round();

    assertThat(troubled).as("%s", story).isEqualTo(contents());
    assertThat(
            freshness.gaps("lab", new UsagePeriod(purgedBefore + DAY, now.get(), zone), now.get()))
        .isEmpty();
    assertThat(
            store
                .file()
                .query(
                    "SELECT count(*) FROM attempts WHERE gpu_model <> 'gpu' AND seen_core_hours > 0"
                        + " AND emissions_g > 0",
                    List.of(),
                    row -> row.getInt(1)))
        .as("jobs of which all is known")
        .containsExactly(jobs);
  }

  private void act(SplittableRandom random) throws IOException {
    switch (random.nextInt(12)) {
      case 0, 1, 2 -> addJob(random);
      case 3 ->
          LAB.sql(
                  "SELECT id_job FROM lab_job_table ORDER BY RAND(%d) LIMIT 1"
                      .formatted(random.nextInt(999)))
              .forEach(
                  row -> HISTORY.summarise(Long.parseLong(row.getFirst()), random.nextDouble()));
      case 4, 5, 6 -> setDown(SOURCES.get(random.nextInt(SOURCES.size())), random.nextInt(4) > 0);
      case 7 -> {
        story.add("the database fails once");
        addJob(random);
        atFault = () -> {};
        callsLeft.set(random.nextInt(12));
      }
      case 8 -> purge(random);
      case 9 -> {
        updater.close();
        restart(random);
      }
      default -> kill(random);
    }
  }

  private void addJob(SplittableRandom random) {
    long seconds = random.nextLong(600, 3 * DAY);
    long end =
        random.nextBoolean() ? now.get() : random.nextLong(purgedBefore + 3 * DAY, now.get());
    HISTORY.add(++jobs, end - seconds, seconds, random.nextInt(2));
    story.add("job " + jobs);
  }

  /** Slurm purges only old jobs, for which the sources have long been back. */
  private void purge(SplittableRandom random) throws IOException {
    for (String source : SOURCES) {
      setDown(source, false);
    }
    callsLeft.set(-1);
    for (int round = 0; round < 3; round++) {
      round();
    }
    purgedBefore += random.nextLong((began - 4 * DAY - purgedBefore) / 2);
    HISTORY.purge(purgedBefore);
    story.add("purge");
  }

  /** Goes on from the files as they were in the midst of a round. */
  private void kill(SplittableRandom random) {
    story.add("kill");
    addJob(random);
    atFault = () -> LAB.run("cp", "-a", home + "/usage", home + "/killed").checked();
    callsLeft.set(random.nextInt(14));
    for (int round = 0; round < 20 && callsLeft.get() >= 0; round++) {
      round();
    }
    updater.close();
    LAB.run("rm", "-r", home + "/usage").checked();
    LAB.run("mv", home + "/killed", home + "/usage").checked();
    restart(random);
  }

  private void restart(SplittableRandom random) {
    String file = home + "/usage/usage.duckdb";
    List<String> harm =
        switch (random.nextInt(6)) {
          case 0 -> List.of("rm", file);
          case 1 -> List.of("truncate", "--size=" + random.nextInt(3) * 150_000, file);
          case 2 ->
              List.of(
                  "dd",
                  "if=/dev/zero",
                  "of=" + file,
                  "conv=notrunc",
                  "bs=4k",
                  "count=60",
                  "seek=" + 3 * random.nextInt(60));
          case 3 -> List.of("rm", "-f", file + ".wal");
          default -> List.of("true");
        };
    LAB.run(harm.toArray(String[]::new)).checked();
    zone = ZONES.get(random.nextInt(ZONES.size()));
    story.add("restart in " + zone + " after " + harm);
    start("usage");
  }

  private void setDown(String source, boolean down) throws IOException {
    Path flag = home.resolve(source + ".down");
    if (down == Files.exists(flag)) {
      return;
    }
    story.add(source + (down ? " is down" : " is back"));
    if (source.equals("carbon")) {
      Files.move(down ? home.resolve(source) : flag, down ? flag : home.resolve(source));
    } else if (down) {
      Files.createFile(flag);
    } else {
      Files.delete(flag);
    }
  }

  private double usedInMonths() {
    return store
        .file()
        .query(
            "SELECT coalesce(sum(used_core_hours), -1) FROM months SEMI JOIN summed_months USING"
                + " (day)",
            List.of(),
            row -> row.getDouble(1))
        .getFirst();
  }

  private void round() {
    now.addAndGet(61);
    updater.round();
  }

  private void start(String directory) {
    Log log = (_, message) -> story.add(Printable.excerpt(message, 120));
    Inventories inventories =
        new Inventories(
            _ -> {
              if (Files.exists(home.resolve("scontrol.down"))) {
                throw new Failure("scontrol is down");
              }
              return NODES;
            },
            Duration.ZERO);
    Assessments assessments =
        Assessments.of(
                config,
                new Prometheus(config.prometheus(), config.prometheus().access(), Log.SILENT),
                new SummaryFinder(Optional.empty(), Log.SILENT),
                clock,
                Log.SILENT)
            .withEnergy(new Energy(config, inventories, Log.SILENT, clock));
    Diagnoses diagnoses =
        new Diagnoses(
            Rules.builtIn(),
            Workloads.BUILT_IN,
            _ -> IdleRule.DEFAULT,
            JobMix.SAMPLING_PERIOD,
            job -> inventories.orNone(job.cluster()).node(job.nodes().getFirst()));
    JobFeed feed = new JobFeed(new Jobs(new FailingDatabase(), new Passwd(), clock, log), "lab");
    Path file = new StateDirectory(home.resolve(directory)).path().resolve("usage.duckdb");
    store = new UsageStore(new IndexFile(file, log), zone);
    updater =
        new IndexUpdater(
            config,
            store,
            List.of(feed),
            new UsageFacts(assessments, diagnoses),
            new ReentrantLock(),
            clock,
            log);
  }

  /** Sums are rounded, as the order in which they are added is free. */
  private List<String> contents() {
    String sums =
        IndexSchema.list(
            Summand.OF_PERIODS, summand -> "%1$s::FLOAT AS %1$s".formatted(summand.key()));
    return Stream.of("attempts", "days")
        .map(
            table ->
                "SELECT t::VARCHAR FROM (SELECT * REPLACE (%s) FROM %s) t ORDER BY 1"
                    .formatted(sums, table))
        .flatMap(sql -> store.file().query(sql, List.of(), row -> row.getString(1)).stream())
        .toList();
  }

  private final class FailingDatabase implements Database {
    @Override
    public <T> T call(Work<T> work) {
      if (callsLeft.getAndDecrement() == 0) {
        atFault.run();
        throw new Failure("the database is away");
      }
      return real.call(work);
    }

    @Override
    public void close() {
      real.close();
    }
  }
}
