package jobstats.insight.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import jobstats.core.job.SlurmCounts;
import jobstats.core.summary.Activity;
import jobstats.core.summary.Channel;
import jobstats.core.summary.GpuDetail;
import jobstats.core.summary.GpuFaults;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.Symptom;
import jobstats.core.summary.Traffic;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.Efficiency;
import jobstats.insight.assessment.Share;
import jobstats.insight.compare.RunFact.Amount;
import jobstats.insight.compare.RunFact.Hindrance;
import jobstats.insight.compare.RunFact.Label;

/** What is compared. Causes come before what they lead to, such as throttling before load. */
final class RunFacts {
  static final String NODES = "nodes";

  private static final double GIGABYTE = 1L << 30;
  private static final String MORE_DATA = "That points to a larger input.";
  private static final String LESS_DATA = "That points to a smaller input.";

  private RunFacts() {}

  /** {@code runs} say which of the facts that are stored only where they occur have to be there. */
  static List<RunFact> of(List<ComparedRun> runs) {
    return Stream.of(request(), hardware(), hindrances(runs), work(runs), load(runs), place())
        .<RunFact>flatMap(List::stream)
        .toList();
  }

  private static List<RunFact> request() {
    return List.of(
        count("node_count", "Number of nodes", run -> run.job().allocation().nodes()),
        count("cores", "Cores", run -> run.job().allocation().cpus()),
        count("gpus", "GPUs", run -> run.job().allocation().gpus()),
        bytes(
            "memory_bytes",
            "Memory held",
            run -> run.assessment().attempt().memory().orElse(Double.NaN)),
        new Label(
            "partition", "Partition", run -> run.assessment().details().partition(), false, ""));
  }

  private static List<RunFact> hardware() {
    return List.of(
        new Label(
            "gpu_model", "GPU model", ComparedRun::gpuModel, false, "Models differ in speed."),
        bytes(
                "gpu_size_bytes",
                "Size of a GPU",
                run -> ofGpus(run, GpuUsage::totalMemory).min().orElse(Double.NaN))
            .meaning("So it had another model.", "So it had another model, or a slice of one."),
        new Label(
            "node_type",
            "Node type",
            run ->
                run.node()
                    .map(
                        node ->
                            node.sockets() + " x " + Figures.count(node.coresPerSocket(), "core"))
                    .orElse(""),
            false,
            "Its processors are probably of another make."));
  }

  private static List<RunFact> hindrances(List<ComparedRun> runs) {
    List<RunFact> facts = new ArrayList<>();
    BiConsumer<Symptom, String> add =
        (symptom, meaning) -> {
          ToDoubleFunction<ComparedRun> stored = run -> symptom(run, symptom);
          Predicate<ComparedRun> measured =
              symptom == Symptom.THROTTLED
                  ? onGpusThatReport(runs, stored)
                  : ComparedRun::hasPressure;
          boolean count = symptom == Symptom.OOM_KILLS;
          facts.add(
              new Hindrance(
                  new Amount(
                      symptom.key(),
                      symptom.title(),
                      orZero(stored, measured),
                      one -> one < 1 && !count ? "under 1%" : symptom.spell(one),
                      count ? 1 : 5,
                      1.5,
                      meaning,
                      "")));
        };
    add.accept(Symptom.THROTTLED, "Power or heat slowed its GPUs for that share of the time.");
    add.accept(Symptom.CPU_WAIT, "A task waited for a core for that share of the time.");
    add.accept(Symptom.MEMORY_WAIT, "A task waited for memory for that share of the time.");
    add.accept(Symptom.IO_WAIT, "A task waited for a local disk for that share of the time.");
    add.accept(Symptom.OOM_KILLS, "Processes were killed for lack of memory.");
    facts.add(
        new Hindrance(
            count(
                    "faulty_gpus",
                    "GPUs with faults",
                    orZero(RunFacts::faultyGpus, onGpusThatReport(runs, RunFacts::faultyGpus)))
                .meaning("The driver reported errors; the job's report lists them.", "")));
    if (runs.stream().anyMatch(run -> run.job().suspended() > 0)) {
      facts.add(
          time("suspended_seconds", "Suspended", run -> (double) run.job().suspended())
              .meaning("The run time does not count that.", ""));
    }
    String shared = "Jobs on one node share its memory bandwidth, disks and network.";
    facts.add(
        new Amount(
            "neighbour_cores",
            "Neighbours' cores",
            run -> run.neighbourCores().orElse(Double.NaN),
            Figures::brief,
            4,
            1.5,
            shared,
            ""));
    facts.add(
        percent(
                "alone_percent",
                "Alone on its nodes",
                run -> 100 * run.activity().aloneShare().orElse(Double.NaN),
                30)
            .meaning("", shared));
    return facts;
  }

  private static List<RunFact> work(List<ComparedRun> runs) {
    List<RunFact> facts = new ArrayList<>();
    facts.add(
        new Label(
            "programs",
            "Programs",
            ComparedRun::programs,
            false,
            "Other programs used its CPU time."));
    facts.add(
        new Label(
            "command",
            "Submitted with",
            run -> run.assessment().details().submission().line(),
            true,
            ""));
    facts.add(
        new Label(
            "directory",
            "Directory",
            run -> run.assessment().details().submission().directory(),
            true,
            ""));
    facts.add(
        bytes("read_bytes", "Read", run -> counted(run, SlurmCounts::readBytes))
            .meaning(
                "That points to a larger input, or to data that was read again and again.",
                LESS_DATA));
    facts.add(bytes("written_bytes", "Written", run -> counted(run, SlurmCounts::writtenBytes)));
    for (Channel channel : Channel.values()) {
      if (runs.stream().anyMatch(run -> run.activity().traffic().containsKey(channel))) {
        facts.add(
            bytes(
                channel.key() + "_bytes",
                channel.title() + ", traffic",
                run -> traffic(run, channel, one -> one.read() + one.written())));
        if (runs.stream().anyMatch(run -> traffic(run, channel, Traffic::operations) > 0)) {
          facts.add(
              new Amount(
                  channel.key() + "_operations",
                  channel.title() + ", metadata",
                  run -> traffic(run, channel, Traffic::operations),
                  one -> (one < 100 ? Figures.fixed(one, 0) : Figures.amount(one)) + " operations",
                  10_000,
                  1.5,
                  "Each open or lookup waits for the file system.",
                  ""));
        }
      }
    }
    facts.add(
        bytes(
                "peak_memory_bytes",
                "Memory used",
                run -> share(run, Efficiency::memory, Share::used))
            .meaning(MORE_DATA, LESS_DATA));
    facts.add(
        bytes(
            "peak_gpu_memory_bytes",
            "GPU memory used",
            run -> share(run, Efficiency::gpuMemory, Share::used)));
    return facts;
  }

  private static List<RunFact> load(List<ComparedRun> runs) {
    List<RunFact> facts = new ArrayList<>();
    facts.add(
        percent(
                "gpu_load_percent",
                "GPU load",
                run -> share(run, Efficiency::gpu, Share::percent),
                10)
            .meaning("", "Its GPUs waited for work more of the time."));
    if (runs.stream().anyMatch(run -> run.gpus().count() > 1)) {
      facts.add(
          percent(
              "least_gpu_load_percent",
              "Load of the idlest GPU",
              run -> ofGpus(run, GpuUsage::utilization).min().orElse(Double.NaN),
              15));
    }
    for (Symptom symptom : List.of(Symptom.SM, Symptom.TENSOR)) {
      facts.add(percent(symptom.key(), symptom.title(), run -> symptom(run, symptom), 10));
    }
    runs.stream()
        .flatMap(ComparedRun::gpus)
        .flatMap(gpu -> gpu.details().keySet().stream())
        .distinct()
        .filter(
            name -> facts.stream().noneMatch(fact -> fact.title().equals(GpuDetail.title(name))))
        .sorted(GpuDetail.ORDER)
        .toList()
        .forEach(name -> facts.add(detail(name)));
    facts.add(
        new Amount(
            "busy_cores",
            "Busy cores",
            run -> run.assessment().busyCores().orElse(Double.NaN),
            Figures::brief,
            0.2,
            1.2,
            "",
            "Its cores were idle or waited more of the time."));
    facts.add(
        new Amount(
            "running_threads",
            "Running threads",
            run -> run.activity().runningThreads().orElse(Double.NaN),
            Figures::brief,
            0.5,
            1.3,
            "Threads beyond the number of cores take turns.",
            ""));
    return facts;
  }

  private static List<RunFact> place() {
    return List.of(new Label(NODES, "Nodes", run -> run.job().nodeList(), false, ""));
  }

  /** Its unit is the site's choice, so only a ratio can tell a difference. */
  private static Amount detail(String name) {
    return new Amount(
        "gpu_detail_" + name,
        "GPU: " + GpuDetail.title(name),
        run ->
            run.gpus()
                .flatMap(gpu -> Stream.ofNullable(gpu.details().get(name)))
                .mapToDouble(Double::doubleValue)
                .average()
                .orElse(Double.NaN),
        value -> GpuDetail.spell(name, value),
        0.15,
        1.25,
        "",
        "");
  }

  private static Amount count(String name, String title, ToDoubleFunction<ComparedRun> value) {
    return new Amount(name, title, value, Figures::brief, 1, 1, "", "");
  }

  private static Amount bytes(String name, String title, ToDoubleFunction<ComparedRun> value) {
    return new Amount(name, title, value, Figures::size, GIGABYTE / 4, 1.3, "", "");
  }

  private static Amount time(String name, String title, ToDoubleFunction<ComparedRun> value) {
    return new Amount(
        name, title, value, one -> Figures.duration(Math.round(one)), 60, 1.3, "", "");
  }

  private static Amount percent(
      String name, String title, ToDoubleFunction<ComparedRun> value, double points) {
    return new Amount(name, title, value, Figures::percent, points, 1, "", "");
  }

  private static double share(
      ComparedRun run, Function<Efficiency, Optional<Share>> which, ToDoubleFunction<Share> part) {
    return which.apply(run.assessment().efficiency()).stream()
        .mapToDouble(part)
        .findAny()
        .orElse(Double.NaN);
  }

  private static double symptom(ComparedRun run, Symptom symptom) {
    return run.fromSummary(summary -> summary.symptoms().getOrDefault(symptom, Double.NaN));
  }

  /** Slurm has 0 for both where it did not count. */
  private static double counted(ComparedRun run, ToDoubleFunction<SlurmCounts> figure) {
    return run.counts().readBytes() + run.counts().writtenBytes() > 0
        ? figure.applyAsDouble(run.counts())
        : Double.NaN;
  }

  /** A node's traffic is known only for the time in which the job had it alone. */
  private static double traffic(
      ComparedRun run, Channel channel, ToDoubleFunction<Traffic> figure) {
    Activity activity = run.activity();
    return activity.aloneShare().orElse(0) < 0.9
        ? Double.NaN
        : figure.applyAsDouble(activity.traffic().getOrDefault(channel, new Traffic(0, 0, 0)));
  }

  /** NaN if the summary names none. */
  private static double faultyGpus(ComparedRun run) {
    long faulty = run.gpus().filter(gpu -> !gpu.faults().equals(GpuFaults.NONE)).count();
    return faulty > 0 ? (double) faulty : Double.NaN;
  }

  /** A summary leaves out both what did not occur and what was not measured. */
  private static ToDoubleFunction<ComparedRun> orZero(
      ToDoubleFunction<ComparedRun> stored, Predicate<ComparedRun> measured) {
    return run ->
        Double.isNaN(stored.applyAsDouble(run)) && measured.test(run)
            ? 0
            : stored.applyAsDouble(run);
  }

  /** The runs that jobstats-node watched, on a kind of GPU that gave the figure in some run. */
  private static Predicate<ComparedRun> onGpusThatReport(
      List<ComparedRun> runs, ToDoubleFunction<ComparedRun> stored) {
    List<ComparedRun> reporting =
        runs.stream().filter(run -> stored.applyAsDouble(run) > 0).toList();
    return run -> run.wasWatched() && reporting.stream().anyMatch(run::hasSameGpus);
  }

  private static DoubleStream ofGpus(ComparedRun run, Function<GpuUsage, OptionalDouble> figure) {
    return run.gpus().map(figure).flatMapToDouble(OptionalDouble::stream);
  }
}
