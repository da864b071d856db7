package jobstats.core.slurm;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.job.JobId;
import jobstats.core.process.Deadline;

/**
 * The questions that explain one job's wait. Each names what it is about, as the controller answers
 * those without walking its queue, and none is asked twice. Only {@link #jobs} fails: any other
 * answer is empty if Slurm does not give it.
 */
public final class QueueQueries {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private static final Pattern SHARING =
      Pattern.compile(" OverSubscribe=NO(?: Exclusive=(\\w+))? Contiguous=");

  /** A job as accounting has it. */
  public record Recorded(String label, String state, long uid, String account) {}

  private final Function<List<String>, String> slurm;
  private final Optional<String> remote;
  private final Map<List<String>, String> answers = new HashMap<>();

  /** A job's name can hold any character, and lines that look like other jobs. */
  private final String mark = "<" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ">";

  /**
   * @param slurm runs one of Slurm's commands
   * @param remote the cluster, unless it is the local one
   */
  public QueueQueries(Function<List<String>, String> slurm, Optional<String> remote) {
    this.slurm = slurm;
    this.remote = remote;
  }

  public static QueueQueries of(Slurm slurm, Optional<String> cluster) {
    return new QueueQueries(command -> run(slurm, command), remote(slurm, cluster));
  }

  public static Optional<String> remote(Slurm slurm, Optional<String> cluster) {
    return cluster.filter(name -> !slurm.aimAt(name).equals("--local"));
  }

  /** Gives up sooner than Slurm's commands do when the controller is down. */
  public static String run(Slurm slurm, List<String> command) {
    List<String> arguments = command.subList(1, command.size());
    return Deadline.after(PATIENCE)
        .await(
            () ->
                command.getFirst().equals("squeue")
                    ? Squeue.output(slurm, arguments)
                    : slurm.command(command.getFirst(), arguments).run());
  }

  /** One of Slurm's commands as a user types it for this cluster. */
  public String typed(String command) {
    return command + remote.map(name -> " -M " + name).orElse("");
  }

  /** The command that reports a job of this cluster. */
  public String typedReport(String id) {
    return "jobstats " + remote.map(name -> "-c " + name + " ").orElse("") + id;
  }

  /** The job, or all of the array or the heterogeneous job, of which {@code label} is a part. */
  public List<QueueEntry> jobs(String label) {
    return QueueEntry.parse(ask(squeue("--states=all", "--jobs=" + JobId.leaderOf(label))), mark);
  }

  /** The labels of an array's tasks that have had nodes, however they ended. */
  public List<String> started(String array) {
    return ask(aimed(
            "squeue", "--noheader", "--all", "--states=all", "--jobs=" + array, "--format=%i %N"))
        .lines()
        .map(line -> line.strip().split(" ", -1))
        .filter(words -> words.length == 2 && words[0].startsWith(array + "_"))
        .map(words -> words[0])
        .toList();
  }

  /**
   * Whether it shares no node. Older Slurm says so with OverSubscribe=NO. In 26.05 most jobs have
   * that, and a field of its own tells, which an older squeue would refuse.
   */
  public boolean needsWholeNodes(QueueEntry job) {
    return job.overSubscribe().equals("NO")
        && show("job", job.label().contains("[") ? JobId.leaderOf(job.label()) : job.label())
            .flatMap(line -> SHARING.matcher(line).results())
            .limit(1)
            .anyMatch(found -> found.group(1) == null || found.group(1).equals("NODE"));
  }

  /** A user's jobs that have not ended. */
  public List<QueueEntry> jobsOf(long uid) {
    return QueueEntry.parse(
        orNothing(squeue("--states=PENDING,RUNNING,SUSPENDED", "--user=" + uid)), mark);
  }

  /** For a job that the controller has forgotten. */
  public List<Recorded> recorded(String id) {
    return orNothing(aimed("sacct", "-nPX", "--jobs=" + id, "--format=JobID,State,UID,Account"))
        .lines()
        .map(line -> line.split("\\|", 4))
        .filter(row -> row.length == 4 && row[2].matches("\\d{1,18}"))
        .map(row -> new Recorded(row[0], row[1].split(" ", 2)[0], Long.parseLong(row[2]), row[3]))
        .toList();
  }

  /** Its fields. */
  public Map<String, String> partition(String name) {
    return named("PartitionName", name, show("partitions"));
  }

  public Map<String, String> license(String name) {
    return named("LicenseName", name, show("licenses"));
  }

  public List<Map<String, String>> reservations() {
    return show("reservations").map(Scontrol::fields).toList();
  }

  public Optional<LimitRecord> qos(String name) {
    return show("assoc_mgr", "flags=qos", "qos=" + name)
        .filter(line -> line.startsWith("QOS=" + name + "("))
        .map(LimitRecord::new)
        .findFirst();
  }

  /** Whether its limits come before those of a partition's QOS. Only slurmdbd tells. */
  public boolean overridesPartition(String qos) {
    return orNothing(List.of("sacctmgr", "-nP", "show", "qos", "name=" + qos, "format=Flags"))
        .contains("OverPartQOS");
  }

  /** The account's own association, and those of the user in it. */
  public List<LimitRecord> associations(String account, String user) {
    return records(show("assoc_mgr", "flags=assoc", "accounts=" + account, "users=" + user));
  }

  /** Every account's own association, and those of the users. */
  public List<LimitRecord> associations(Collection<String> users) {
    return records(show("assoc_mgr", "flags=assoc", "users=" + String.join(",", users)));
  }

  private static List<LimitRecord> records(Stream<String> lines) {
    return lines.filter(line -> line.startsWith("ClusterName=")).map(LimitRecord::new).toList();
  }

  /** Whether {@code PrivateData} has this word, or may have it. */
  public boolean isPrivate(String kind) {
    SlurmSettings settings = SlurmSettings.parse(orNothing(aimed("scontrol", "show", "config")));
    List<String> hidden = settings.items("PrivateData");
    return hidden.isEmpty() || hidden.stream().anyMatch(kind::equalsIgnoreCase);
  }

  private static Map<String, String> named(String key, String name, Stream<String> lines) {
    return lines
        .filter(line -> line.startsWith(key + "=" + name + " "))
        .map(Scontrol::fields)
        .findFirst()
        .orElse(Map.of());
  }

  private List<String> squeue(String states, String which) {
    return aimed("squeue", "--noheader", "--all", states, which, QueueEntry.format(mark));
  }

  private Stream<String> show(String... what) {
    List<String> command = aimed("scontrol", "--all", "--oneliner", "show");
    command.addAll(List.of(what));
    return orNothing(command).lines();
  }

  private List<String> aimed(String... words) {
    List<String> command = new ArrayList<>(List.of(words));
    remote.ifPresent(name -> command.add(1, "--clusters=" + name));
    return command;
  }

  private String ask(List<String> command) {
    return answers.computeIfAbsent(command, slurm);
  }

  private String orNothing(List<String> command) {
    try {
      return ask(command);
    } catch (Failure _) {
      answers.put(command, "");
      return "";
    }
  }
}
