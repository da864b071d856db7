package jobstats.lab.e2e;

import static jobstats.lab.e2e.QueuedJobs.USER;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import jobstats.lab.cluster.Daemon;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real jobs that wait for many reasons, on a cluster that enforces its limits. */
@Tag("full")
class WaitingLimitsIT {
  private static Lab lab;
  private static Site site;

  private final QueuedJobs jobs = new QueuedJobs(lab, site);

  @BeforeAll
  static void start() {
    lab =
        Lab.start(
            Map.of(
                "LAB_SLURM_EXTRA",
                """
                AccountingStorageEnforce=limits,qos,safe
                Licenses=solver:2
                PartitionName=short Nodes=ALL MaxTime=10 MaxNodes=1
                PartitionName=shut Nodes=ALL State=DOWN
                PartitionName=capped Nodes=ALL DefaultTime=60
                """),
            List.of());
    site =
        lab.install("waiting")
            .set("slurm.conf", lab.variable("SLURM_CONF"))
            .set("prometheus.exporters", "[]");
  }

  @AfterEach
  void cancel() {
    jobs.close();
    SharedLab.soon().until(() -> lab.run("squeue", "-h").out().isBlank());
  }

  @AfterAll
  static void stop() {
    lab.close();
  }

  @Test
  void limitsOfAQos() {
    qos("few", "MaxTRESPerUser=gres/gpu=2 MaxWall=120 MaxTRESPerJob=mem=4G MinTRESPerJob=cpu=2");
    qos("single", "MaxJobsPerAccount=1");
    qos("cap", "MaxTRESPerJob=cpu=4");
    qos("loose", "MaxTRESPerJob=cpu=6");
    qos("over", "MaxTRESPerJob=cpu=6 Flags=OverPartQOS");
    jobs.admin("scontrol update PartitionName=capped QOS=cap");
    jobs.await(jobs.submit("--qos=few -c2 --gres=gpu:2"), "RUNNING");
    jobs.await(jobs.submit("--qos=single"), "RUNNING");

    assertThat(jobs.why(jobs.submit("--qos=few -c2 --gres=gpu:1"), "QOSMaxGRESPerUser"))
        .contains(
            "MaxTRESPerUser of QOS few is 2 GPUs. The job asks for 1 GPU. Counted against it now: 2"
                + " GPUs.",
            "Yes, with nothing changed");
    assertThat(jobs.why(jobs.submit("--qos=few -c2 --time=180"), "QOSMaxWall"))
        .contains("MaxWall of QOS few is 02:00:00. The job asks for 03:00:00.", "Not as it was");
    assertThat(jobs.why(jobs.submit("--qos=few -c2 --mem=8G"), "QOSMaxMemoryPerJob"))
        .contains("is 4GB of memory. The job asks for 8GB of memory.");
    assertThat(jobs.why(jobs.submit("--qos=single"), "MaxJobsPerAccount"))
        .contains("MaxJobsPerAccount of QOS single is 1 job. Counted against it now: 1 job.");
    assertThat(jobs.why(jobs.submit("--qos=loose -pcapped -c8"), "QOSMaxCpuPerJob"))
        .contains("QOS cap (partition capped) is 4 CPUs")
        .doesNotContain("6 CPUs");
    assertThat(jobs.why(jobs.submit("--qos=over -pcapped -c8"), "QOSMaxCpuPerJob"))
        .contains("QOS over is 6 CPUs")
        .doesNotContain("4 CPUs");
  }

  @Test
  void limitsOfAssociations() {
    jobs.admin("sacctmgr -i add account faculty GrpTRES=cpu=8");
    jobs.admin("sacctmgr -i add account group parent=faculty GrpTRES=cpu=100");
    jobs.admin("sacctmgr -i add user root," + USER + " account=group");
    jobs.admin("sacctmgr -i add account grant");
    jobs.admin("sacctmgr -i add user " + USER + " account=grant GrpTRESMins=cpu=100 MaxJobs=1");
    jobs.await(jobs.submit("root", "-Agroup -c6"), "RUNNING");

    String id = jobs.submit("-Agroup -c4");
    assertThat(jobs.why(id, "AssocGrpCpuLimit"))
        .contains("Slurm does not show you its value")
        .doesNotContain("faculty", "6 CPUs");
    assertThat(jobs.report("root", id))
        .contains(
            "parent account faculty is 8 CPUs. The job asks for 4 CPUs. Counted against it now: 6"
                + " CPUs.");
    assertThat(jobs.why(jobs.submit("-Agrant -c4 -t60"), "AssocGrpCPUMinutes"))
        .contains("in account grant is 100 CPU-minutes. The job asks for 240 CPU-minutes.");
    jobs.await(jobs.submit("-Agrant -t5"), "RUNNING");
    assertThat(jobs.why(jobs.submit("-Agrant -t5"), "AssocMaxJobs"))
        .contains("MaxJobs of user nobody in account grant is 1 job");
  }

  @Test
  void partitionsLicencesAndTheQueue() {
    assertThat(jobs.why(jobs.submit("-pshort -t30"), "PartitionTimeLimit"))
        .contains("MaxTime of partition short is 00:10:00. The job asks for 00:30:00.");
    assertThat(jobs.why(jobs.submit("-pshort -t5 -N2"), "PartitionNodeLimit"))
        .contains("MaxNodes of partition short is 1 node. The job asks for 2 nodes.");
    assertThat(jobs.why(jobs.submit("-pshut"), "PartitionDown")).contains("shut has State=DOWN");
    jobs.await(jobs.submit("root", "-Lsolver:2"), "RUNNING");
    assertThat(jobs.why(jobs.submit("-Lsolver"), "Licenses")).contains("has 2 solver licences");
    assertThat(jobs.why(jobs.submit("-N2 --exclusive"), "Resources")).contains("to be free");
    assertThat(jobs.why(jobs.submit("-N2 --exclusive"), "Priority")).contains("higher priority");
  }

  @Test
  void reservationsAndNodes() {
    jobs.admin("scontrol update NodeName=n2 State=DRAIN Reason=fan");
    try {
      assertThat(jobs.why(jobs.submit("-wn2"), "ReqNodeNotAvail"))
          .contains("asks for the nodes n2");
    } finally {
      jobs.admin("scontrol update NodeName=n2 State=RESUME");
    }
    String create = "scontrol create reservation Nodes=ALL Duration=60 Reservation=";
    jobs.admin(create + "course StartTime=now+5hours Users=" + USER);
    jobs.admin(create + "upgrade StartTime=now+2hours Users=root Flags=MAINT");
    try {
      assertThat(jobs.why(jobs.submit("-t200"), "maintenance"))
          .contains("Reservation upgrade lasts from");
      String id = jobs.submit("-t5 --reservation=course");
      assertThat(jobs.why(id, "Reservation"))
          .contains("has not begun", "Reservation course lasts from");
      jobs.admin("scancel " + id);
    } finally {
      jobs.admin("scontrol delete reservation=upgrade");
    }
    jobs.admin("scontrol delete reservation=course");
  }

  @Test
  void holdsAndDependencies() {
    String first = jobs.submit("--begin=now+1hour -Jchain");
    assertThat(jobs.why(first, "BeginTime")).contains("It may not start before", "StartTime=now");
    assertThat(jobs.why(jobs.submit("-Jchain -dsingleton"), "Dependency"))
        .contains(first + " is PENDING");
    String second = jobs.submit("-dafterok:" + first);
    jobs.admin("scontrol hold " + first);
    assertThat(jobs.why(first, "JobHeldAdmin")).contains("An administrator holds it");
    jobs.admin("scancel " + first);
    assertThat(jobs.why(second, "NeverSatisfied"))
        .contains("Its state is CANCELLED", "Not as it was");
  }

  @Test
  void arraysAndHeterogeneousJobs() {
    String held = jobs.submit("--array=1-9:2 --hold");
    assertThat(jobs.why(held, "JobHeldUser"))
        .contains("(5 tasks)", "scontrol release " + held + "`");
    assertThat(jobs.jobstats(USER, held + "_2").exit()).isOne();
    String array = jobs.submit("--array=0-9%2");
    assertThat(jobs.why(array + "_7", "JobArrayTaskLimit"))
        .contains(
            "ArrayTaskThrottle of array " + array + " is 2 jobs. Counted against it now: 2 jobs.");
    String pair = jobs.submit("--begin=now+1hour -c2 : -c4");
    assertThat(jobs.why(pair, "BeginTime")).contains(pair + "+0:", pair + "+1:");
    assertThat(jobs.report(USER, pair + "+1")).contains("4 CPUs").doesNotContain(pair + "+0");
  }

  @Test
  void withoutTheControllerOrWithoutAccounting() {
    String id = jobs.submit("--hold");
    lab.awaitRows(Long.parseLong(id), "is recorded", _ -> true);
    assertThat(jobs.report(USER, id + " -c " + lab.cluster())).contains("held by its owner");
    lab.sql("UPDATE " + lab.jobTable() + " SET deleted = 1 WHERE id_job = " + id);
    assertThat(jobs.report(USER, id)).contains("held by its owner");
    lab.sql("UPDATE " + lab.jobTable() + " SET deleted = 0 WHERE id_job = " + id);
    lab.stop(Daemon.SLURMCTLD);
    try {
      assertThat(jobs.report(USER, id)).contains("when accounting last heard", "asking it failed");
    } finally {
      lab.start(Daemon.SLURMCTLD);
    }
  }

  @Test
  void whatHasRunIsReportedBeforeWhatStillWaits() {
    String array = jobs.submit("--array=0-9%2");
    String requeued = jobs.submit("--requeue");
    lab.awaitStart(Long.parseLong(requeued));
    jobs.admin("scontrol requeuehold " + requeued);
    lab.awaitRows(Long.parseLong(requeued), "is requeued", rows -> rows.getFirst().ended());
    lab.awaitRows(
        Long.parseLong(array), "starts", rows -> rows.stream().anyMatch(row -> row.start() > 0));

    assertThat(jobs.why(array, "JobArrayTaskLimit"))
        .containsSubsequence("Not Started", "Why It Waits", "(8 tasks)", "ArrayTaskThrottle");
    assertThat(jobs.why(requeued, "held"))
        .containsSubsequence("Run Time", "Why It Waits", "scontrol release " + requeued);
  }

  private void qos(String name, String limits) {
    jobs.admin("sacctmgr -i add qos " + name + " " + limits);
    jobs.admin("sacctmgr -i modify user " + USER + " set qos+=" + name);
  }
}
