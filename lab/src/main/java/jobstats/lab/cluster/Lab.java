package jobstats.lab.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/**
 * A running cluster with the nodes n1 and n2, each of 64 CPUs and four pretend GPUs. It is untidy
 * in the ways that scripts/lab/slurm lists.
 */
public final class Lab implements AutoCloseable {
  /** The zone that scripts/lab/slurm gives the daemons. */
  public static final ZoneId ZONE = ZoneId.of("Australia/Adelaide");

  private static final Map<String, List<Integer>> GPU_MINORS =
      Map.of("n1", List.of(0, 1, 2, 3), "n2", List.of(3, 4, 0, 2));
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Pattern EXPORT = Pattern.compile("export (\\w+)='?(.*?)'?");

  private final Path directory;
  private final List<String> launcher;
  private final Map<String, String> environment =
      new ConcurrentHashMap<>(
          Map.of("PATH", "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin", "LC_ALL", "C.UTF-8"));
  private final List<Site> sites = new CopyOnWriteArrayList<>();
  private final Thread cleanUp = new Thread(this::remove);

  private Lab(Path directory, List<String> launcher) {
    this.directory = directory;
    this.launcher = List.copyOf(launcher);
  }

  public static Lab start() {
    return start(Map.of(), List.of());
  }

  /**
   * Starts a cluster in a new directory, which is short because it holds unix sockets.
   *
   * @param options the LAB_ variables that scripts/lab/slurm describes
   * @param launcher put before every command, such as one that enters a chroot which shares /tmp
   */
  public static Lab start(Map<String, String> options, List<String> launcher) {
    Lab lab;
    try {
      lab = new Lab(Files.createTempDirectory(Path.of("/tmp"), "jobstats-lab"), launcher);
    } catch (IOException e) {
      throw Failure.of("cannot make the lab's directory", e);
    }
    Executable.copy(Checkout.root().resolve("scripts/lab/slurm"), lab.directory.resolve("slurm"));
    Runtime.getRuntime().addShutdownHook(lab.cleanUp);
    lab.environment.putAll(options);
    lab.script("up", Integer.toString(FreePorts.block(6)));
    lab.run("cat", lab.directory + "/env.sh")
        .checked()
        .lines()
        .map(EXPORT::matcher)
        .filter(Matcher::matches)
        .forEach(line -> lab.environment.put(line.group(1), line.group(2)));
    return lab;
  }

  /** A cluster on Slurm 24.11, in the chroot that scripts/lab/chroot makes. It needs root. */
  public static Lab startNewer(Map<String, String> options) {
    return start(options, newerLauncher());
  }

  /** What runs a command in that chroot. */
  public static List<String> newerLauncher() {
    List<String> launcher = new ArrayList<>(List.of("/usr/bin/env"));
    // They say where the chroot is cached, and commands get no environment of ours.
    Stream.of("HOME", "XDG_CACHE_HOME")
        .filter(name -> System.getenv(name) != null)
        .forEach(name -> launcher.add(name + "=" + System.getenv(name)));
    launcher.add(Checkout.root().resolve("scripts/lab/chroot").toString());
    return launcher;
  }

  /** Whether this is Slurm 22.05, whose sacctmgr lower-cases comments. */
  public boolean isSlurm2205() {
    return run("sacct", "-V").checked().contains(" 22.05.");
  }

  /** The minor number of the GPU that Slurm calls {@code index}, with the usual gres.conf. */
  public static int gpuMinor(String node, int index) {
    return Objects.requireNonNull(GPU_MINORS.get(node), node).get(index);
  }

  public Path directory() {
    return directory;
  }

  /** What points Slurm's clients at this cluster, and the LAB_ variables. */
  public Map<String, String> environment() {
    return Map.copyOf(environment);
  }

  public String variable(String name) {
    return Objects.requireNonNull(environment.get(name), name);
  }

  public String cluster() {
    return variable("LAB_CLUSTER");
  }

  public String jobTable() {
    return "`" + cluster() + "_job_table`";
  }

  /** A my.cnf with every right on the lab's MariaDB. */
  public Path optionFile() {
    return Path.of(variable("LAB_MY_CNF"));
  }

  public Run run(String... command) {
    return run(List.of(command), environment, "");
  }

  /** TZ is added unless it is given, as it stands for the host's /etc/localtime. */
  public Run run(List<String> command, Map<String, String> wholeEnvironment, String input) {
    Map<String, String> zoned = new HashMap<>(wholeEnvironment);
    zoned.putIfAbsent("TZ", ZONE.getId());
    return Run.of(Stream.concat(launcher.stream(), command.stream()).toList(), zoned, input);
  }

  /** Runs statements in Slurm's database. Tabs, newlines and backslashes come back escaped. */
  public List<List<String>> sql(String statements) {
    return run(
            List.of("mariadb", "--defaults-file=" + optionFile(), "--batch", "--skip-column-names"),
            environment,
            statements)
        .checked()
        .lines()
        .map(line -> List.of(line.split("\t", -1)))
        .toList();
  }

  /** Submits a shell script with sbatch's {@code options}, and returns the job's id. */
  public long submit(String script, String... options) {
    List<String> command =
        new ArrayList<>(List.of("sbatch", "--parsable", "--chdir=/tmp", "--output=/dev/null"));
    command.addAll(List.of(options));
    return Long.parseLong(
        run(command, environment, "#!/bin/bash\n" + script + "\n")
            .checked()
            .strip()
            .split(";", -1)[0]);
  }

  /** The rows of a job, with those of its array tasks and het components, by raw id and age. */
  public List<JobRow> rows(long id) {
    return sql(
            "SELECT %s FROM %s WHERE %d IN (id_job, id_array_job, het_job_id) ORDER BY id_job, job_db_inx"
                .formatted(JobRow.COLUMNS, jobTable(), id))
        .stream()
        .map(JobRow::of)
        .toList();
  }

  /** Waits until the job has rows, and they meet {@code condition}. */
  public List<JobRow> awaitRows(long id, String what, Predicate<List<JobRow>> condition) {
    return Awaitility.await("job " + id + " " + what)
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(300))
        .pollInSameThread()
        .until(() -> rows(id), rows -> !rows.isEmpty() && condition.test(rows));
  }

  public JobRow awaitStart(long id) {
    return awaitRows(id, "starts", rows -> rows.getLast().start() > 0).getLast();
  }

  /** Waits until the job has left the queue, its epilog has run and all its rows have ended. */
  public List<JobRow> awaitEnd(long id) {
    awaitRows(
        id,
        "ends",
        rows ->
            rows.stream().allMatch(JobRow::ended)
                && run("squeue", "-h", "-j", Long.toString(id)).out().isBlank());
    // Rows reach the database one by one; the controller knows which are still to come.
    List<String> ran =
        run(
                "env",
                "SLURM_TIME_FORMAT=%s",
                "squeue",
                "-h",
                "-t",
                "all",
                "-j",
                Long.toString(id),
                "-o",
                "%A %S|%N")
            .out()
            .lines()
            .filter(line -> !line.endsWith("|"))
            .map(line -> line.substring(0, line.indexOf('|')))
            .toList();
    return awaitRows(
        id,
        "is accounted for",
        rows ->
            rows.stream().allMatch(JobRow::ended)
                && rows.stream()
                    .map(row -> row.rawId() + " " + row.start())
                    .toList()
                    .containsAll(ran));
  }

  /** Waits until the job has ended, and each of its rows has a comment. */
  public List<JobRow> awaitComments(long id) {
    awaitEnd(id);
    try {
      return awaitRows(
          id, "gets its comments", rows -> rows.stream().noneMatch(row -> row.comment().isEmpty()));
    } catch (ConditionTimeoutException e) {
      Pattern job = Pattern.compile("job " + id + "\\b");
      throw new Failure(
          "job "
              + id
              + " got no comment. The logs say: "
              + sites.stream()
                  .flatMap(site -> site.log().lines())
                  .filter(job.asPredicate())
                  .toList(),
          e);
    }
  }

  public void stop(Daemon daemon) {
    script("stop", daemon.scriptName());
  }

  public void kill(Daemon daemon) {
    script("kill", daemon.scriptName());
  }

  public void start(Daemon daemon) {
    script("start", daemon.scriptName());
  }

  /** Copies the product into the lab. It has no configuration yet, and Slurm does not call it. */
  public synchronized Site install(String name) {
    Path master = directory.resolve("dist");
    if (Files.notExists(master)) {
      Run.of(List.of("cp", "-a", Checkout.dist() + "/.", master.toString()), environment, "")
          .checked();
    }
    Site site = new Site(this, name, directory.resolve("sites").resolve(name));
    run("mkdir", "-p", site.tree() + "/etc").checked();
    // Hard links, as the binary finds its tree through its own path.
    run("cp", "-al", master + "/.", site.tree().toString()).checked();
    sites.add(site);
    return site;
  }

  /** Makes {@code program} the EpilogSlurmctld, with nothing between Slurm and it. */
  public void setEpilog(Path program) {
    run("ln", "-sfn", program.toString(), variable("LAB_EPILOG")).checked();
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(cleanUp);
    remove();
  }

  private void remove() {
    if (Files.exists(directory.resolve("env.sh"))) {
      script("down");
    }
    sites.forEach(Site::close);
    run("rm", "-rf", directory.toString());
  }

  private void script(String action, String... arguments) {
    List<String> command =
        new ArrayList<>(List.of(directory + "/slurm", action, directory.toString()));
    command.addAll(List.of(arguments));
    run(command, environment, "").checked();
  }
}
