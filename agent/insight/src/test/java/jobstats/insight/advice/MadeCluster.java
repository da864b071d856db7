package jobstats.insight.advice;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.job.Attempt;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.gpu.Inventory;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.IdleRule;
import jobstats.insight.diagnosis.Rules;
import jobstats.insight.notes.Note;
import jobstats.insight.notes.Notes;
import jobstats.insight.script.Request;
import jobstats.insight.workload.Workloads;

/** A cluster and a past of which Slurm would print these texts. */
public final class MadeCluster implements RunHistorySource {
  public static final double GB = 1 << 30;

  private static final String NODES =
      """
      NodeName=n0 CPUTot=64 Sockets=2 CoresPerSocket=32 ThreadsPerCore=1 RealMemory=256000
      NodeName=big CPUTot=64 Sockets=2 CoresPerSocket=32 ThreadsPerCore=1 RealMemory=1024000
      NodeName=smt CPUTot=64 Sockets=2 CoresPerSocket=16 ThreadsPerCore=2 RealMemory=256000
      NodeName=g CPUTot=64 Sockets=2 CoresPerSocket=32 ThreadsPerCore=1 RealMemory=256000 Gres=gpu:a100:4
      NodeName=m CPUTot=64 Sockets=2 CoresPerSocket=32 ThreadsPerCore=1 RealMemory=256000 Gres=gpu:1g.10gb:7,gpu:3g.40gb:2
      """;

  private static final String QOS =
      """
      QOS=normal(1) MaxWallPJ=
      QOS=brief(2) MaxWallPJ=360
      QOS=seven(3) MaxWallPJ=420
      QOS=over(4) MaxWallPJ=450
      QOS=sized(5) MaxTRESPJ=mem=40960 MinTRESPJ=cpu=4
      QOS=each(6) MaxWallPJ= Account Limits physics={MaxTRESPA=mem=N(0)} User Limits 6={MaxTRESPU=mem=1(0)} 7={MaxTRESPU=cpu=N(0),mem=49152(0)}
      QOS=wide(7) MaxWallPJ=
      """;
  private static final Map<String, String> ACCOUNTING =
      Map.of(
          "name=over",
          "DenyOnLimit,OverPartQOS",
          "name=wide",
          "1.500000",
          "account=physics",
          "science",
          "account=science",
          "root");

  public final List<PastRun> runs = new ArrayList<>();
  public final List<String> asked = new ArrayList<>();
  public String partitions = "main Nodes=n0,g,m MaxTime=1-00:00:00";
  public String config = "SLURM_VERSION = 26.05.1\nDefMemPerCPU = 4096";
  public String userLimits = "";
  public String parentLimits = "";
  public Request request = Request.UNKNOWN;

  public Rules rules = Rules.builtIn();
  public double idleLoad;
  public final Cluster cluster =
      new Cluster(this::answer, Optional.empty(), () -> Inventory.parse(NODES));

  public Adviser adviser() {
    return new Adviser(this, cluster, GpuCatalogue::builtIn);
  }

  public Diagnosis diagnosis(Assessment job) {
    return new Diagnoses(
            rules,
            Workloads.BUILT_IN,
            _ -> new IdleRule(idleLoad, Duration.ofHours(1)),
            Duration.ofSeconds(30),
            cluster::firstNode)
        .of(job);
  }

  public List<Note> notes(Assessment job) {
    return Notes.of(diagnosis(job), adviser());
  }

  @Override
  public History history(Attempt job) {
    asked.add("history");
    return new History(runs, 0);
  }

  @Override
  public Request request(Attempt job) {
    return new Request(
        request.values(), request.typed(), request.overriders(), request.whole(), true);
  }

  private String answer(List<String> command) {
    asked.add(command.getFirst());
    return switch (command.getFirst()) {
      case "scontrol" ->
          command.contains("flags=assoc")
              ? associations(command)
              : command.contains("assoc_mgr")
                  ? QOS
                  : command.contains("config")
                      ? config
                      : Stream.of(partitions.split(";", -1))
                          .map(
                              line -> "PartitionName=" + line.strip() + " State=UP AllowGroups=ALL")
                          .collect(Collectors.joining("\n"));
      case "sacctmgr" ->
          command.stream()
              .map(word -> ACCOUNTING.getOrDefault(word, ""))
              .collect(Collectors.joining());
      default ->
          NODES
              .lines()
              .filter(line -> command.contains("--nodes=" + line.split("[= ]", -1)[1]))
              .findAny()
              .orElse("");
    };
  }

  /** The user has an association in physics for each part of {@link #userLimits}. */
  private String associations(List<String> command) {
    return command.contains("accounts=physics")
        ? "ClusterName=lab Account=physics UserName= ParentAccount=science(2)"
            + Stream.of(userLimits.split(";", -1))
                .map(limits -> "\nClusterName=lab Account=physics UserName=user1(7) " + limits)
                .collect(Collectors.joining())
        : "ClusterName=lab Account=science UserName= ParentAccount= " + parentLimits;
  }
}
