package jobstats.lab.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jobstats.core.fault.Failure;
import jobstats.lab.web.Explorer;

/** What scripts/demo shows: real jobs, their reports, and the guard at work. */
public final class Demo {

  /** Holds 50 MB, and waits for long enough to be judged. */
  private static final String SCRIPT =
      "held=$(head -c 50M /dev/zero | tr '\\0' x); timeout 5 sha256sum /dev/zero; sleep 17";

  private final JobExporter exporter;

  private final Lab lab;
  private final Site site;

  private Demo(MonitoredLab cluster) {
    lab = cluster.lab();
    exporter = cluster.exporter();
    site = cluster.install("demo").set("energy.pue", 1.2).set("carbon.intensity", 200).asEpilog();
    site.set("guard.state_dir", site.tree().resolve("guard"))
        .set("guard.policies", "[{name: idle, warn_after: 10s, cancel_after: 1h}]")
        .set("usage", "{currency: EUR, rates: {default: {core_hour: 0.01, gpu_hour: 1.2}}}");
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
    System.out.println(
        "Running two GPU jobs. CPU time and memory are real; GPUs and power are simulated.");
    long train = lab.submit(SCRIPT, "--job-name=train", "--gres=gpu:1", "--mem=16G", "--time=10");
    long stuck = lab.submit("sleep 3600", "--job-name=stuck", "--gres=gpu:2", "--mem=1G");
    exporter.setGpuLoad(stuck, _ -> 0);
    lab.awaitComments(train);

    show("What a job used, and what to ask for next time", Long.toString(train));
    String pipeline =
        "sacct -j " + train + " -XPn -o admincomment | cut -c5- | base64 -d | gzip -d";
    System.out.println("\n== Its summary, which the epilog stored in Slurm\n$ " + pipeline);
    System.out.println(lab.run("bash", "-o", "pipefail", "-c", pipeline).checked());
    show("Who holds idle GPUs now", "top", "-a");
    show("What the guard would do about that", "guard", "--dry-run");
  }

  private void show(String title, String... words) {
    System.out.println("\n== " + title + "\n$ jobstats " + String.join(" ", words));
    System.out.print(site.jobstats(words).checked());
  }

  private void stay(Path pidFile) throws IOException, InterruptedException {
    System.out.println("\nAdding a month of made jobs, which have summaries but no plots.");
    MadeMonth.addTo(lab);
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
          jobstats usage -a --by account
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
