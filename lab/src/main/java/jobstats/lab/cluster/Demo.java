package jobstats.lab.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jobstats.core.fault.Failure;
import jobstats.lab.web.Explorer;

/** What scripts/demo shows: real jobs, and the summaries that the epilog stored for them. */
public final class Demo {

  /** Holds a string of the given size, and computes for the given seconds. */
  private static final String WORK =
      "held=$(head -c %s /dev/zero | tr '\\0' x); while ((SECONDS < %s)); do :; done";

  private final Lab lab;
  private final Site site;

  private Demo(MonitoredLab cluster) {
    lab = cluster.lab();
    site = cluster.install("demo").set("energy.pue", 1.2).set("carbon.intensity", 200).asEpilog();
    TaskEpilog.install(lab, site);
  }

  /** With the name of a file, writes the process id there and stays until it is ended. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    int status = 0;
    try {
      System.out.println("Starting munge, MariaDB, Slurm and Prometheus on loopback.");
      Demo demo = new Demo(MonitoredLab.start());
      demo.runJobs();
      if (arguments.length > 0) {
        demo.stay(Path.of(arguments[0]));
      }
      System.out.println("\nStopping the cluster and removing its files.");
    } catch (RuntimeException e) {
      System.err.println("scripts/demo: " + Failure.reason(e));
      status = 1;
    }
    System.exit(status);
  }

  private void runJobs() {
    System.out.println("Running a CPU job, a GPU job and an array of two tasks, for 10 seconds.");
    System.out.println("CPU time and memory are real, from /proc. GPUs and power are simulated.");
    Path output = lab.directory().resolve("gpu.out");
    long cpu = lab.submit(WORK.formatted("50M", 10), "--job-name=cpu", "--mem=500M");
    long gpu =
        lab.submit(
            "sleep 10",
            "--job-name=gpu",
            "--gres=gpu:2",
            "--cpus-per-task=4",
            "--mem=1G",
            "--output=" + output);
    long array =
        lab.submit(
            WORK.formatted("${SLURM_ARRAY_TASK_ID}0M", "3 * SLURM_ARRAY_TASK_ID")
                + "; sleep $((10 - SECONDS))",
            "--job-name=array",
            "--array=1-2",
            "--mem=200M");
    List.of(cpu, gpu, array).forEach(lab::awaitComments);
    show("The CPU job", Long.toString(cpu));
    show("The GPU job, on two simulated GPUs", Long.toString(gpu));
    show("The array's first task", array + "_1");
    show("The array's second task", array + "_2");
    System.out.println("\n== The GPU job's energy\n$ jobstats energy " + gpu);
    System.out.print(site.jobstats("energy", Long.toString(gpu)).checked());
    System.out.println("\n== The banner at the end of its output\n$ cat gpu.out");
    System.out.print(lab.run("cat", output.toString()).checked());
  }

  private void show(String title, String id) {
    System.out.println("\n== " + title + "\n$ jobstats " + id + " -j");
    System.out.print(site.jobstats(id, "-j").checked());
    // The Jobstats documentation's pipeline, with -X for the job alone and -P for any length.
    String pipeline =
        "sacct -j "
            + id
            + " -X -P -n -o admincomment | sed 's/JS1://' | tr -d ' ' | base64 -d | gzip -d | jq";
    System.out.println("$ " + pipeline);
    System.out.print(lab.run("bash", "-o", "pipefail", "-c", pipeline + " .").checked());
  }

  private void stay(Path pidFile) throws IOException, InterruptedException {
    // It ends with this process.
    Explorer explorer =
        new Explorer(
            lab,
            site.set("server.managers", "[" + System.getProperty("user.name") + "]")
                .set("server.uploads", "{}")
                .set("server.link_lifetime", "1h"));
    Files.writeString(pidFile, ProcessHandle.current().pid() + "\n");
    System.out.printf(
        "%nThe job explorer is at %s. This link signs you in, once; `jobstats web` prints"
            + " another:%n  %s",
        explorer.url(), site.jobstats("web").checked());
    System.out.printf(
        """

        The cluster is still running. To use it:
          . %s/env.sh; PATH=%s/bin:$PATH
          sbatch --wrap 'sleep 10'
        To stop it and remove its files:
          scripts/demo --stop
        """,
        lab.directory(), site.tree());
    // The script returns when this output ends.
    System.out.close();
    System.err.close();
    Thread.currentThread().join();
  }
}
