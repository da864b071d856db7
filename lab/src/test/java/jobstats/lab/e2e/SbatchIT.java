package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.job.Allocation;
import jobstats.core.job.JobState;
import jobstats.core.slurm.Scontrol;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.gpu.Inventory;
import jobstats.insight.advice.Advice;
import jobstats.insight.advice.AdvisedJob;
import jobstats.insight.advice.Cluster;
import jobstats.insight.advice.History;
import jobstats.insight.advice.JobOwner;
import jobstats.insight.advice.PastRun;
import jobstats.insight.advice.PeakUsage;
import jobstats.insight.advice.ResourceRequest;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Request;
import jobstats.insight.script.Revision;
import jobstats.insight.workload.Launcher;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Advice against the real sbatch, over generated scripts. Each is submitted, given a made past with
 * the allocation that it got, revised, and submitted again. Only n2 has two threads to a core.
 */
@OwnCluster
class SbatchIT {
  private static final long RUN_SECONDS = 1800;
  private static final Pattern ASKED_TIME = Pattern.compile("sbatch: time +: (\\S+)");

  @AutoClose private static final Lab LAB = start();

  private final Cluster cluster =
      new Cluster(
          command -> LAB.run(command.toArray(String[]::new)).checked(),
          Optional.empty(),
          () -> Inventory.parse(LAB.run("scontrol", "-o", "show", "nodes").checked()));

  /** What Slurm gave a script. */
  private record Granted(ResourceRequest size, String nodes, String qos) {}

  @Test
  void aRevisedScriptGetsExactlyWhatWasSaid() {
    compare(1, 6);
  }

  @Tag("full")
  @ParameterizedTest
  @MethodSource("seeds")
  void soDoHundredsOfThem(long seed) {
    compare(seed, Integer.getInteger("sbatch.cases", 100));
  }

  static LongStream seeds() {
    return Stream.of(System.getProperty("sbatch.seeds", "2,3,4").split(",", -1))
        .mapToLong(Long::parseLong);
  }

  @Tag("full")
  @ParameterizedTest
  @CsvSource({"normal,capped,300", "long,capped,300", "over,capped,330", "long,plain,360"})
  void aRiseGoesToTheLimitThatSlurmEnforces(String qos, String partition, int minutes) {
    MadeScript script =
        new MadeScript(
            "#!/bin/sh\n#SBATCH -o /dev/null -t 200 -p " + partition + " -q " + qos + "\ntrue\n",
            Map.of());
    Granted got = submit(script).orElseThrow();
    Advice advice = advise(script, got, past(got.size(), JobState.TIMEOUT, 0.8, 1, 1, 0));

    assertThat(advice.advised().seconds()).isEqualTo(minutes * 60L);
    assertThat(submit(revised(script, advice))).isPresent();
    assertThat(submit(new MadeScript(script.text().replace("200", "" + (minutes + 1)), Map.of())))
        .isEmpty();
  }

  @Test
  void aPartitionThatDeniesAParentAccountIsNotOffered() {
    MadeScript script =
        new MadeScript("#!/bin/sh\n#SBATCH -o /dev/null -t 1-0 -p plain\ntrue\n", Map.of());
    Granted got = submit(script).orElseThrow();
    Advice advice = advise(script, got, past(got.size(), JobState.TIMEOUT, 0.8, 1, 1, 0));

    // Both `denied` and `allowed` have a tighter fit, and the second names only the parent too.
    assertThat(advice.advised().partition()).isEqualTo("open");
    assertThat(submit(revised(script, advice))).isPresent();
  }

  private void compare(long seed, int cases) {
    Random random = new Random(seed);
    List<String> faults = new ArrayList<>();
    int changed = 0;
    for (int done = 0; done < cases; ) {
      MadeScript script = MadeScript.of(random);
      Random work = new Random(random.nextLong());
      Optional<Granted> got = submit(script);
      if (got.isPresent()) {
        done++;
        History past = somePast(got.get().size(), work);
        Advice advice = advise(script, got.get(), past);
        changed += advice.changes().isEmpty() ? 0 : 1;
        fault(script, got.get(), past, advice)
            .ifPresent(
                fault ->
                    faults.add(
                        "%n%s%n%s %s%ngot %s%n%s %s%n%s"
                            .formatted(
                                fault,
                                script.text().replace("\n", "^"),
                                script.variables(),
                                got.get(),
                                past.ended().getFirst().state(),
                                advice.changes().stream()
                                    .map(change -> change.word().orElse("no " + change.option()))
                                    .toList(),
                                advice.sentences())));
      }
    }
    System.out.printf(
        "seed %d: %d scripts, %d revised, %d faults%n", seed, cases, changed, faults.size());
    assertThat(faults).isEmpty();
    assertThat(changed).isGreaterThan(cases / 2);
  }

  private Optional<String> fault(MadeScript script, Granted got, History past, Advice advice) {
    if (differs(advice.job().current(), got.size())) {
      return Optional.of("it was said to get " + advice.job().current());
    }
    if (advice.changes().isEmpty()) {
      return Optional.of("no line, but " + advice.advised())
          .filter(_ -> differs(advice.advised(), got.size()));
    }
    MadeScript revised = revised(script, advice);
    Optional<Granted> again = submit(revised);
    if (again.isEmpty()) {
      return Optional.of("the revised script does not start");
    }
    ResourceRequest next = again.get().size();
    PastRun run = past.ended().getFirst();
    long lead = Request.of(new BatchScript(script.text()), script.variables()).signalLead();
    if (next.bytes() < Math.min(run.peak(), got.size().bytes())
        || next.seconds() < Math.min(got.size().seconds(), run.seconds() + lead)
        || next.cpus() < run.usage().busyCores()
        || next.gpus() < run.usage().gpusPerNode()) {
      return Optional.of("the revised script gets too little: " + again.get());
    }
    // On another kind of node, a request that was left alone gets other CPUs.
    boolean sameKind = again.get().nodes().equals(got.nodes());
    if (differs(advice.advised(), next) && (sameKind || !allowsForKinds(advice))) {
      return Optional.of("said " + advice.advised() + "\nbut " + again.get());
    }
    if (!sameKind || next.nodes() > 1) {
      return Optional.empty();
    }
    ResourceRequest reread = advise(revised, got, past).job().current();
    return Optional.of("read again as " + reread + "\nbut " + again.get())
        .filter(_ -> differs(reread, next));
  }

  private static boolean allowsForKinds(Advice advice) {
    return advice.sentences().stream()
        .anyMatch(remark -> remark.contains("differ in threads per core"));
  }

  private static boolean differs(ResourceRequest said, ResourceRequest got) {
    return said.nodes() != got.nodes()
        || said.cpus() != got.cpus()
        || said.gpus() != got.gpus()
        || said.seconds() != got.seconds()
        || Math.abs(said.bytes() - got.bytes()) >= 1 << 20;
  }

  private Advice advise(MadeScript script, Granted got, History past) {
    // As a note on a starved GPU would, ask for more cores in some cases.
    boolean starved = got.size().gpus() > 0 && script.text().length() % 4 == 0;
    Set<Aspect> aspects =
        EnumSet.complementOf(EnumSet.of(starved ? Aspect.CORES : Aspect.MORE_CORES));
    return AdvisedJob.of(
            Request.of(new BatchScript(script.text()), script.variables()),
            new JobOwner(LAB.run("id", "-un").checked().strip(), 0, "materials"),
            got::qos,
            past)
        .advice(aspects, cluster, GpuCatalogue::builtIn);
  }

  private static MadeScript revised(MadeScript script, Advice advice) {
    return new MadeScript(
        new Revision(new BatchScript(script.text()), advice.changes()).text(), script.variables());
  }

  private static History somePast(ResourceRequest size, Random random) {
    int end = random.nextInt(8);
    int nodes = 1 + random.nextInt(size.nodes());
    double cores = (double) size.cpus() / size.nodes() * nodes;
    return past(
        size,
        end == 0 ? JobState.TIMEOUT : end == 1 ? JobState.OUT_OF_MEMORY : JobState.COMPLETED,
        List.of(0.05, 0.3, 0.75, 0.97).get(random.nextInt(4)),
        Math.max(1, cores * List.of(0.0, 0.2, 0.45).get(random.nextInt(3))),
        nodes,
        random.nextInt(1 + size.gpus() / size.nodes()));
  }

  /** Six daily runs, of which the first ended in {@code state}. */
  private static History past(
      ResourceRequest size, JobState state, double share, double busy, int nodes, int gpus) {
    double peak = share * size.bytes();
    PeakUsage usage =
        new PeakUsage(
            true, peak, peak, peak * nodes, busy, nodes, gpus, 0, 0, 1, peak, 0, false, 0);
    List<PastRun> runs = new ArrayList<>();
    for (long day = 1; day <= 6; day++) {
      JobState end = day == 1 ? state : JobState.COMPLETED;
      long seconds =
          end == JobState.TIMEOUT ? size.seconds() : Math.min(RUN_SECONDS, size.seconds());
      long start = day * 200_000;
      runs.add(
          new PastRun(
              "" + day,
              day,
              start,
              start,
              start + seconds,
              seconds,
              seconds,
              end == JobState.TIMEOUT,
              end == JobState.OUT_OF_MEMORY,
              end,
              Launcher.SCRIPT,
              size,
              usage));
    }
    return new History(runs, 0);
  }

  /** Empty if sbatch refuses the script, or Slurm would never start it. */
  private static Optional<Granted> submit(MadeScript script) {
    Map<String, String> environment = new HashMap<>(LAB.environment());
    environment.putAll(script.variables());
    Run run =
        LAB.run(List.of("sbatch", "-v", "--parsable", "--chdir=/tmp"), environment, script.text());
    if (run.exit() != 0) {
      return Optional.empty();
    }
    String id = run.out().strip();
    Map<String, String> job =
        await()
            .atMost(Duration.ofMinutes(1))
            .pollDelay(Duration.ofMillis(50))
            .pollInterval(Duration.ofMillis(100))
            .until(
                () ->
                    Scontrol.fields(LAB.run("scontrol", "-o", "show", "job", id).checked().strip()),
                fields ->
                    fields
                            .getOrDefault("JobState", "")
                            .matches("COMPLETED|FAILED|CANCELLED|DEADLINE")
                        || fields
                            .getOrDefault("Reason", "")
                            .matches(
                                "Partition.*|QOS.*|JobHeld.*|BadConstraints|MaxMem.*|Account.*"));
    if (!job.getOrDefault("JobState", "").equals("COMPLETED")) {
      LAB.run("scancel", id);
      return Optional.empty();
    }
    // Backfill may start a job with any limit down to its --time-min, so take what was asked.
    long seconds =
        BatchScript.timeLimit(job.getOrDefault("TimeLimit", "")).orElseThrow().toSeconds();
    if (!job.getOrDefault("TimeMin", "").equals("N/A")) {
      Matcher asked = ASKED_TIME.matcher(run.err());
      seconds =
          asked.find() ? BatchScript.timeLimit(asked.group(1)).orElseThrow().toSeconds() : seconds;
    }
    Allocation held =
        Allocation.parse(job.getOrDefault("AllocTRES", job.getOrDefault("TRES", "")), 1);
    return Optional.of(
        new Granted(
            new ResourceRequest(
                job.getOrDefault("Partition", ""),
                held.nodes(),
                held.nodes() == 1 ? 1 : held.cpus(),
                held.cpus(),
                held.gpus(),
                "",
                held.memory().orElseThrow() / held.nodes(),
                seconds),
            job.getOrDefault("NodeList", ""),
            job.getOrDefault("QOS", "")));
  }

  private static Lab start() {
    Lab lab =
        Lab.start(
            Map.of(
                "LAB_N1_THREADS",
                "1",
                "LAB_SLURM_EXTRA",
                """
                AccountingStorageEnforce=limits
                PartitionName=denied Nodes=n1 MaxTime=2-0 DenyAccounts=science
                PartitionName=allowed Nodes=n1 MaxTime=2-1 AllowAccounts=science
                PartitionName=open Nodes=n1 MaxTime=2-2 DenyAccounts=arts
                PartitionName=plain Nodes=n1 MaxTime=1-0
                PartitionName=smt Nodes=n2 MaxTime=1-0 DefMemPerCPU=1000
                PartitionName=small Nodes=n1 MaxTime=1-0 MaxMemPerCPU=4000
                PartitionName=smallsmt Nodes=n2 MaxTime=1-0 MaxMemPerCPU=4000
                PartitionName=pergpu Nodes=n1 MaxTime=1-0 DefCpuPerGPU=6 DefMemPerGPU=8000
                PartitionName=capped Nodes=n1 MaxTime=1-0 DefaultTime=240
                """),
            List.of());
    Stream.of(
            "add qos cap maxwall=300 maxtresperjob=mem=61440 mintresperjob=cpu=1",
            "add qos long maxwall=360",
            "add qos over maxwall=330 flags=OverPartQOS",
            "modify account materials set qos+=long,over")
        .forEach(words -> lab.run(("sacctmgr -i " + words).split(" ", -1)).checked());
    await()
        .pollInSameThread()
        .until(() -> lab.run("scontrol", "update", "partition=capped", "qos=cap").exit() == 0);
    return lab;
  }
}
