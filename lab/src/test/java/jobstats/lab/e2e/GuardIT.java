package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.json.JsonReader;
import jobstats.core.series.NodeMetric;
import jobstats.lab.cluster.Executable;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.MonitoredLab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.RemoteWrite;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The guard on real jobs. Each test has an account, a site and a policy of its own. */
@Execution(ExecutionMode.CONCURRENT)
class GuardIT {
  private static final MonitoredLab CLUSTER =
      MonitoredLab.on(Lab.start(Map.of("LAB_DBD_EXTRA", "PrivateData=jobs"), List.of()));
  private static final Lab LAB = CLUSTER.lab();
  private static final AtomicInteger SITES = new AtomicInteger();
  private static final int WARN_SECONDS = 4;
  private static final int NOTICE_SECONDS = 6;

  /** The lab has eight GPUs, and a test takes all that it needs at once. */
  private static final Semaphore GPUS = new Semaphore(8, true);

  private final Site site = CLUSTER.install("guard" + SITES.incrementAndGet());
  private final Path state = site.tree().resolve("guard");
  private Mailbox mailbox;
  private int held;

  @BeforeEach
  void addAnAccount() throws IOException {
    // slurmdbd can lose one of two accounts that are added at once.
    synchronized (SITES) {
      LAB.run("sacctmgr", "-i", "add", "account", site.name()).checked();
      LAB.run("sacctmgr", "-i", "add", "user", "root,nobody", "account=" + site.name()).checked();
    }
    mailbox =
        Mailbox.of(site.set("guard.state_dir", state).set("guard.admins", "[admin@example.org]"));
    policy("");
  }

  @AfterEach
  void freeTheGpus() {
    LAB.run("scancel", "--account=" + site.name());
    GPUS.release(held);
  }

  @Test
  void warnsOnceAndThenCancelsJustThatTask() throws Exception {
    long array = submit(2, "--array=1-2", "--gres=gpu:1", "--job-name=train\nBcc: x@example.org");
    LAB.awaitRows(
        array, "starts twice", rows -> rows.stream().filter(row -> row.start() > 0).count() == 2);
    // The last task has the array's own id.
    String task = array + "_2";
    idle(array);
    awaitDue("warn " + task);
    assertThat(state).doesNotExist();
    assertThat(mailbox.mails()).isEmpty();

    assertThat(pass()).containsExactly("warn " + task);
    Instant warned = Instant.now();
    assertThat(mailbox.mails())
        .singleElement()
        .asString()
        .contains(
            "To: root",
            "holds 1 idle GPU",
            "will be cancelled after",
            "GPU utilization",
            "scancel " + task,
            "jobstats:idle")
        .doesNotContain("\nBcc:");
    assertThat(passUntilSomethingIsDone()).containsExactly("cancel " + task);

    assertThat(Duration.between(warned, Instant.now()).toSeconds())
        .isGreaterThanOrEqualTo(NOTICE_SECONDS - 1);
    assertThat(stateOf(array + "_1")).isEqualTo("RUNNING");
    assertThat(mailbox.mails())
        .hasSize(3)
        .filteredOn(mail -> mail.contains("was cancelled"))
        .hasSize(2)
        .anyMatch(mail -> mail.contains("To: admin@example.org"));
    assertThat(Files.readAllLines(state.resolve("audit.log")))
        .map(line -> JsonReader.read(line, "the log").at("action").text().orElseThrow())
        .containsExactly("warn", "attempt", "cancel");
    soon()
        .untilAsserted(
            () ->
                assertThat(site.jobstats(task).checked())
                    .contains("cancelled by the guard (policy idle), as 1 GPU had been idle"));
  }

  @Test
  void gpusThatAJobDidNotAskForDoNotCount() throws Exception {
    policy(", idle_gpus: any");
    long none = submit(8, "--exclusive", "--nodes=2");
    idle(none);
    LAB.awaitStart(none);
    sleep(2);
    LAB.run("scontrol", "update", "JobId=" + none, "NumNodes=1").checked();
    LAB.awaitRows(none, "shrinks", rows -> rows.size() == 2);
    // Slurm 22.05 goes on counting the job on the node that it left, which can keep others off it
    // for minutes. This makes it count anew.
    LAB.run("scontrol", "reconfigure").checked();
    // As newer releases of Slurm record a resize.
    LAB.sql(
        "UPDATE %s SET tres_req = tres_alloc WHERE id_job = %d AND time_end = 0"
            .formatted(LAB.jobTable(), none));
    long one = submit(8, "--partition=whole", "--gres=gpu:1");
    CLUSTER.exporter().setGpuLoad(one, index -> index == 2 ? 90 : 0);
    LAB.awaitStart(one);
    soon()
        .untilAsserted(
            () ->
                assertThat(site.jobstats("top", "--idle", "8s").checked())
                    .containsPattern("(?m)^" + none + " ")
                    .containsPattern("(?m)^" + one + " "));

    assertThat(pass()).isEmpty();
    assertThat(actions(site.jobstats("guard", "--replay", "-S", "now-1hour", "-j"))).isEmpty();

    idle(one);
    assertThat(passUntilSomethingIsDone()).containsExactly("warn " + one);
    assertThat(mailbox.mails().getFirst())
        .contains("holds 1 idle GPU", "It asked for 1 GPU.", "GPU 4 on n2");
  }

  @Test
  void aJobWithAProcessOnAnotherBusyGpuIsLeft() throws Exception {
    reserve(2);
    long working = idleJob();
    long hung = idleJob();
    long now = Instant.now().toEpochMilli();
    long[] times = LongStream.range(-30, 300).map(second -> now + 1000 * second).toArray();
    try (RemoteWrite out = CLUSTER.prometheus().writer()) {
      out.add(
          NodeMetric.OTHER_GPU_LOAD,
          Map.of(
              "cluster", LAB.cluster(), "instance", "n1:9306", "jobid", "" + working, "gpu", "7"),
          times,
          LongStream.of(times).mapToDouble(_ -> 0.9).toArray());
    }

    assertThat(passUntilSomethingIsDone()).containsExactly("warn " + hung);
    assertThat(passUntilSomethingIsDone()).containsExactly("cancel " + hung);
    assertThat(stateOf(working)).isEqualTo("RUNNING");
  }

  @Test
  void neitherAStopNorANameNorNewCommentsSpareAJob() throws Exception {
    policy(", max_exemption: 0, spare_interactive: {max_time: 8h}");
    reserve(2);
    String seat = "salloc --no-shell --gres=gpu:1 --job-name=seat --account=" + site.name();
    LAB.run(seat.split(" ", -1)).checked();
    long real = Long.parseLong(LAB.run("squeue", "-h", "-n", "seat", "-o", "%A").checked().strip());
    idle(real);
    LAB.run("sh", "-c", "srun --jobid=" + real + " sleep 600 </dev/null >/dev/null 2>&1 &")
        .checked();
    long job = idleJob("--job-name=interactive");
    awaitDue("warn " + job);
    LAB.run("scancel", "--signal=STOP", "--full", "" + job).checked();
    soon().until(() -> stateOf(job).equals("STOPPED"));
    before("squeue", "scontrol update JobId=" + job + " Comment=\"jobstats:idle=$$m why\"");

    assertThat(passUntilSomethingIsDone()).containsExactly("warn " + job);
    assertThat(passUntilSomethingIsDone()).containsExactly("cancel " + job);
    policy("");
    awaitDue("warn " + real);
  }

  @Test
  void theSuggestedCommandKeepsTheCommentAndSparesTheJobAtTheLastLook() throws Exception {
    String comment = "it's $(mine)\nand \"yours\"";
    long job = idleJob("--comment=" + comment, "--mail-user=me@example.org,-oQ/tmp");
    assertThat(passUntilSomethingIsDone()).containsExactly("warn " + job);
    assertThat(mailbox.mails())
        .map(mail -> mail.lines().findFirst().orElseThrow())
        .containsExactlyInAnyOrder("Arguments: -oi root", "Arguments: -oi me@example.org");
    String suggested =
        mailbox
            .mails()
            .getFirst()
            .lines()
            .filter(line -> line.contains("scontrol update"))
            .findFirst()
            .orElseThrow()
            .replace("=3D", "=");
    awaitDue("cancel " + job);
    Path pasted = Files.writeString(site.tree().resolve("pasted"), suggested);
    before("squeue", "case $* in *--jobs=*) bash " + pasted + ";; esac");

    Run run = site.jobstats("guard", "-j");

    assertThat(run.checked()).isEqualTo("[]\n");
    assertThat(run.err()).contains("its exemption has just changed");
    assertThat(LAB.run("squeue", "-h", "-j", "" + job, "-o", "%k").checked())
        .isEqualTo(comment + " jobstats:idle=8h REASON\n");
  }

  @Test
  void aMailUserThatSendmailRefusesVoidsNoWarning() throws Exception {
    reserve(1);
    long job =
        LAB.submit(
            "#SBATCH --mail-user=nobody@example.org\nsleep 600",
            "--gres=gpu:1",
            "--account=" + site.name());
    idle(job);
    site.set(
        "mail.sendmail",
        script(
            "picky",
            "case $* in *nobody@*) echo no such user >&2; exit 67;; esac; exec "
                + mailbox.directory().resolve("sendmail")
                + " \"$@\""));
    site.set("guard.contact", "the help desk");
    awaitDue("warn " + job);

    Run run = site.jobstats("guard", "-j");
    assertThat(run.exit()).isZero();
    assertThat(run.err()).contains("no copy goes to the --mail-user", "no such user");
    // The controller's address counts, where it shows one.
    LAB.run("scontrol", "update", "JobId=" + job, "MailUser=new@example.org", "MailType=BEGIN")
        .checked();
    assertThat(passUntilSomethingIsDone()).containsExactly("cancel " + job);
    assertThat(mailbox.mails())
        .filteredOn(mail -> mail.contains("To: new@example.org"))
        .singleElement()
        .asString()
        .contains("was cancelled", "To avoid this next time", "ask the help desk");
  }

  @Test
  void aNoticeOfCancellationThatSendmailRefusedIsSentLaterAndOnce() throws Exception {
    long job = idleJob();
    assertThat(passUntilSomethingIsDone()).containsExactly("warn " + job);
    awaitDue("cancel " + job);
    Files.createFile(mailbox.downFlag());
    assertThat(site.jobstats("guard").err()).contains("cannot tell the owner of job " + job);
    Run again = site.jobstats("guard");
    assertThat(again.exit()).isOne();
    assertThat(again.err()).contains("still cannot send", "the queue is closed");
    Files.delete(mailbox.downFlag());

    assertThat(pass()).isEmpty();
    assertThat(pass()).isEmpty();

    assertThat(mailbox.mails())
        .filteredOn(
            mail -> mail.startsWith("Arguments: -oi root") && mail.contains("This mail is late"))
        .singleElement()
        .asString()
        .contains("was cancelled");
  }

  @Test
  void aWarningThatSendmailRefusedDoesNotCount() throws Exception {
    long job = idleJob();
    Files.createFile(mailbox.downFlag());
    awaitDue("warn " + job);
    Run refused = site.jobstats("guard", "-j");
    assertThat(refused.exit()).isOne();
    assertThat(refused.err())
        .contains("cannot warn the owner of job " + job, "the queue is closed");
    assertThat(state.resolve("lab.prom"))
        .content()
        .contains("step=\"mail\",} 1.0", "step=\"cancel\",} 0.0");
    sleep(NOTICE_SECONDS + 2);
    Files.delete(mailbox.downFlag());

    assertThat(pass()).containsExactly("warn " + job);
    assertThat(stateOf(job)).isEqualTo("RUNNING");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"work", "gap", "suspension", "lost state", "damaged state", "a new policy"})
  void itAllStartsAgainAfter(String event) throws Exception {
    long job = idleJob();
    if (event.equals("a new policy")) {
      site.set("guard.policies", "[{name: idle, accounts: " + site.name() + ", warn_after: 4s}]");
    }
    assertThat(passUntilSomethingIsDone()).containsExactly("warn " + job);
    switch (event) {
      case "work" -> CLUSTER.exporter().setGpuLoad(job, _ -> 1);
      case "gap" -> CLUSTER.exporter().setGpuLoad(job, _ -> Double.NaN);
      case "suspension" -> LAB.run("scontrol", "suspend", "" + job).checked();
      case "lost state" -> Files.delete(stateFile());
      case "damaged state" -> Files.writeString(stateFile(), "{\"format\":1,\"warn");
      default -> policy("");
    }
    sleep(NOTICE_SECONDS + 4);
    if (event.equals("suspension")) {
      assertThat(pass()).isEmpty();
      LAB.run("scontrol", "resume", "" + job).checked();
    }
    idle(job);

    // No pass has to see the work or the gap as it happens.
    assertThat(passUntilSomethingIsDone()).containsExactly("warn " + job);
    assertThat(stateOf(job)).isEqualTo("RUNNING");
  }

  @Test
  void aJumpOfTheClockShortensNoNotice() throws Exception {
    long job = idleJob();
    site.set(
        "guard.policies",
        "[{name: idle, accounts: " + site.name() + ", warn_after: 4s, cancel_after: 24s}]");
    sleep(28);
    assertThat(passUntilSomethingIsDone()).containsExactly("warn " + job);

    // As if the clock had been an hour behind when the mail went out.
    Matcher sent = Pattern.compile("\\[(\\d+),").matcher(Files.readString(stateFile()));
    Files.writeString(
        stateFile(),
        sent.replaceFirst(time -> "[" + (Long.parseLong(time.group(1)) - 3_600_000) + ","));

    assertThat(pass()).isEmpty();
    assertThat(passUntilSomethingIsDone()).containsExactly("cancel " + job);
  }

  @Test
  void someIdleGpusCountOnlyWhereThePolicySaysSoAndAllAreSeen() throws Exception {
    long job = submit(2, "--gres=gpu:2");
    LAB.awaitStart(job);
    AtomicInteger first = new AtomicInteger(-1);
    CLUSTER
        .exporter()
        .setGpuLoad(
            job, minor -> first.compareAndSet(-1, minor) || first.get() == minor ? 3 : Double.NaN);
    policy(", idle_gpus: any, idle_load: 5");
    sleep(WARN_SECONDS + 10);
    assertThat(pass()).isEmpty();

    CLUSTER.exporter().setGpuLoad(job, minor -> first.get() == minor ? 3 : 90);
    awaitDue("warn " + job);
    policy(", idle_load: 5");
    assertThat(pass()).isEmpty();
  }

  @Test
  void anExemptionNeedsAReasonAndIsCapped() throws Exception {
    reserve(2);
    long excused = idleJob("--comment=jobstats:idle=3h loading\na model");
    long bare = idleJob("--comment=jobstats:idle=3h");
    awaitDue("warn " + bare);
    sleep(WARN_SECONDS + 2);
    assertThat(pass()).containsExactly("warn " + bare);
    assertThat(mailbox.mails().getFirst()).contains("does not count");
    LAB.run("scancel", "" + bare).checked();

    policy(", max_exemption: 5s");
    assertThat(passUntilSomethingIsDone()).containsExactly("warn " + excused);
    assertThat(Files.readString(state.resolve("audit.log")))
        .contains("\"exemption_reason\":\"loading");
  }

  @Test
  void aUserWithTooManyAtOnceIsLeftToTheAdmins() throws Exception {
    site.set("guard.max_cancels", 1);
    LAB.run("chmod", "a+rx", LAB.directory().toString()).checked();
    reserve(3);
    List<Long> jobs = List.of(idleJob(), idleJob());
    long other = idleJob("--uid=nobody");
    awaitDue("warn " + jobs.getFirst(), "warn " + jobs.getLast(), "warn " + other);
    assertThat(pass()).hasSize(3);
    sleep(NOTICE_SECONDS + 3);

    Run run = site.jobstats("guard", "-j");
    assertThat(actions(run)).containsExactly("cancel " + other);
    assertThat(run.err()).contains("due for root", "more than guard.max_cancels (1)");
    assertThat(pass()).isEmpty();

    assertThat(jobs).map(GuardIT::stateOf).containsOnly("RUNNING");
    assertThat(mailbox.mails())
        .filteredOn(mail -> mail.contains("too many jobs look idle"))
        .singleElement()
        .asString()
        .contains("To: admin@example.org", "cancels nothing of root");
  }

  @Test
  void oneFailureDoesNotEndThePass() throws Exception {
    List<Long> jobs = warnedPair();
    Path calls = site.tree().resolve("calls");
    before(
        "scancel",
        "echo \"$*\" >>"
            + calls
            + "; case $* in *' "
            + jobs.getFirst()
            + "') echo refused >&2; exit 1;; esac");

    Run run = site.jobstats("guard", "-j");

    assertThat(run.exit()).isOne();
    assertThat(actions(run)).containsExactly("cancel " + jobs.getLast());
    assertThat(Files.readAllLines(calls))
        .contains("--clusters=" + LAB.cluster() + " --state=RUNNING --user=0 " + jobs.getLast());
    assertThat(mailbox.mails())
        .noneMatch(
            mail ->
                mail.contains("Job " + jobs.getFirst() + " ") && mail.contains("was cancelled"));
  }

  @Test
  void aJobThatIsRequeuedDuringThePassIsLeft() throws Exception {
    long job = idleJob("--requeue");
    assertThat(passUntilSomethingIsDone()).containsExactly("warn " + job);
    awaitDue("cancel " + job);
    before("squeue", "case $* in *--jobs=*) scontrol requeue " + job + ";; esac");

    Run run = site.jobstats("guard", "-j");

    assertThat(run.checked()).isEqualTo("[]\n");
    assertThat(run.err()).contains("that attempt no longer runs");
    soon().until(() -> stateOf(job).equals("PENDING"));
  }

  @Test
  void aSecondPassDoesNothingAndAKilledOneOnlyWarnsAgain() throws Exception {
    long job = idleJob();
    awaitDue("warn " + job);
    Path pid = site.tree().resolve("pid");
    Path stuck =
        script(
            "stuck",
            "cat >/dev/null; echo $PPID $$ >"
                + pid
                + ".new; mv "
                + pid
                + ".new "
                + pid
                + "; exec sleep 60");
    site.set("mail.sendmail", stuck).set("mail.timeout", "60s");
    CompletableFuture<Run> first =
        CompletableFuture.supplyAsync(() -> site.jobstats("guard"), Thread::startVirtualThread);
    soon().until(() -> Files.exists(pid));

    assertThat(site.jobstats("guard").err()).contains("another pass is running");
    for (String process : Files.readString(pid).strip().split(" ", -1)) {
      ProcessHandle.of(Long.parseLong(process)).ifPresent(ProcessHandle::destroyForcibly);
    }
    assertThat(first.join().exit()).isEqualTo(137);
    site.set("mail.sendmail", mailbox.directory().resolve("sendmail"));
    sleep(NOTICE_SECONDS + 1);

    assertThat(pass()).containsExactly("warn " + job);
  }

  @Test
  void topShowsNoMoreThanSlurmDoes() throws Exception {
    long job = idleJob();
    soon()
        .untilAsserted(
            () ->
                assertThat(site.jobstats("top", "--idle", "8s").checked())
                    .containsPattern("(?m)^" + job + " "));

    LAB.run("chmod", "a+rx", LAB.directory().toString()).checked();
    assertThat(
            LAB.run(
                    "setpriv",
                    "--reuid=nobody",
                    "--regid=nogroup",
                    "--clear-groups",
                    site.bin("jobstats").toString(),
                    "top",
                    "-a",
                    "-j")
                .checked())
        .isEqualTo("[]\n");
  }

  @Test
  void checkLooksAtThePoliciesAndTheRightToCancel() throws Exception {
    assertThat(site.jobstats("check").out())
        .contains("the policies are valid", "root may cancel any job");

    Files.createDirectory(state);
    LAB.run("chown", "nobody", state.toString()).checked();
    policy(", partitions: mian, except_users: [0, rot], except_accounts: sience, qos: normal");
    assertThat(site.jobstats("check").out().replaceAll("\\s+", " "))
        .contains(
            "nobody may not cancel", "partition \"mian\"", "user \"rot\"", "Did you mean science?")
        .doesNotContain("user \"0\"", "names the QOS");
  }

  @Test
  void aMailUserOutlastsTheCommentBeforeIt() throws Exception {
    long job = idleJob("--comment=two words", "--mail-user=me@example.org");
    LAB.run("scontrol", "update", "JobId=" + job, "Comment=other").checked();

    assertThat(passUntilSomethingIsDone()).containsExactly("warn " + job);
    assertThat(mailbox.mails()).anyMatch(mail -> mail.startsWith("Arguments: -oi me@example.org"));
  }

  @Test
  void aPassThatSeesNoGpuSaysSo() throws Exception {
    idleJob();
    site.set("prometheus.cluster_names", "{" + LAB.cluster() + ": wrong}");

    soon()
        .untilAsserted(
            () -> assertThat(site.jobstats("guard").err()).contains("no GPU samples of any job"));
    assertThat(state.resolve("lab.prom")).content().containsPattern("guard_blind.* 1.0");
  }

  private void policy(String more) {
    site.set(
        "guard.policies",
        "[{name: idle, accounts: %s, warn_after: %ds, cancel_after: %ds%s}]"
            .formatted(site.name(), WARN_SECONDS, WARN_SECONDS + NOTICE_SECONDS, more));
  }

  private long submit(int gpus, String... options) throws InterruptedException {
    reserve(gpus);
    return LAB.submit(
        "sleep 600",
        Stream.concat(Stream.of("--account=" + site.name()), Stream.of(options))
            .toArray(String[]::new));
  }

  private long idleJob(String... options) throws InterruptedException {
    long job =
        submit(
            1, Stream.concat(Stream.of("--gres=gpu:1"), Stream.of(options)).toArray(String[]::new));
    idle(job);
    LAB.awaitStart(job);
    return job;
  }

  private List<Long> warnedPair() throws InterruptedException {
    reserve(2);
    List<Long> jobs = List.of(idleJob(), idleJob());
    awaitDue("warn " + jobs.getFirst(), "warn " + jobs.getLast());
    assertThat(pass()).hasSize(2);
    sleep(NOTICE_SECONDS + 3);
    return jobs;
  }

  private void reserve(int gpus) throws InterruptedException {
    if (held == 0) {
      GPUS.acquire(gpus);
      held = gpus;
    }
  }

  private static void idle(long job) {
    CLUSTER.exporter().setGpuLoad(job, _ -> 0);
  }

  /** Has the guard run {@code lines} before one of Slurm's commands. */
  private void before(String command, String lines) throws IOException {
    Files.createDirectory(site.tree().resolve("slurm"));
    for (String name : List.of("sacct", "sacctmgr", "scancel", "scontrol", "squeue")) {
      script("slurm/" + name, (name.equals(command) ? lines : "") + "\nexec " + name + " \"$@\"");
    }
    site.set("slurm.bin_dir", site.tree().resolve("slurm"));
  }

  private Path script(String name, String lines) {
    return Executable.write(site.tree().resolve(name), "#!/bin/sh\n" + lines + "\n");
  }

  private Path stateFile() {
    return state.resolve(LAB.cluster() + ".json");
  }

  private void awaitDue(String... actions) {
    soon()
        .untilAsserted(
            () ->
                assertThat(actions(site.jobstats("guard", "--dry-run", "-j")))
                    .containsExactlyInAnyOrder(actions));
  }

  private List<String> pass() {
    Run run = site.jobstats("guard", "-j");
    run.checked();
    return actions(run);
  }

  private List<String> passUntilSomethingIsDone() {
    return soon().until(this::pass, actions -> !actions.isEmpty());
  }

  private static List<String> actions(Run run) {
    return JsonReader.read(run.out(), "the output beside " + run.err()).elements().stream()
        .map(
            action ->
                action.at("action").text().orElseThrow()
                    + " "
                    + action.at("job_id").text().orElseThrow())
        .toList();
  }

  private static String stateOf(Object job) {
    return LAB.run("squeue", "-h", "-t", "all", "-j", job.toString(), "-o", "%T").checked().strip();
  }

  private static ConditionFactory soon() {
    return Awaitility.await()
        .atMost(Duration.ofSeconds(90))
        .pollInterval(Duration.ofSeconds(1))
        .pollInSameThread();
  }

  private static void sleep(int seconds) throws InterruptedException {
    Thread.sleep(Duration.ofSeconds(seconds));
  }
}
