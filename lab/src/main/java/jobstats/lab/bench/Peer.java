package jobstats.lab.bench;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.lab.cluster.Lab;
import jobstats.lab.synthetic.JobMix;

/**
 * A temporary copy of Princeton's Jobstats, changed only in where it looks. A checkout that names
 * its hosts or files in another way is refused, so that nothing outside the lab is ever reached.
 */
final class Peer {
  private final Path copy;
  private final Map<String, String> environment;

  Peer(Path checkout, Lab lab, URI prometheus) {
    if (!Files.isRegularFile(checkout.resolve("jobstats.py"))) {
      throw new Failure(checkout + " has no jobstats.py. Name a checkout of Princeton's Jobstats.");
    }
    copy = lab.directory().resolve("peer");
    // -L, so that no edit reaches the checkout through a link.
    lab.run("cp", "-rL", checkout + "/.", copy.toString()).checked();
    String nowhere = copy.resolve("absent").toString();
    replace("config.py", "(?m)^PROM_SERVER *=.*", "PROM_SERVER = '" + prometheus + "'");
    replace(
        "config.py",
        "\\z",
        """

        PROM_SERVER = '%s'
        EXTERNAL_DB_CONFIG = {'enabled': False}
        GPU_EXPORTER_JOBID = True
        SAMPLING_PERIOD = %d
        CLUSTER_TRANS = CLUSTER_TRANS_INV = {}
        """
            .formatted(prometheus, JobMix.SAMPLING_PERIOD.toSeconds()));
    replace("slurm/slurmctldepilog.sh", "/usr/local/bin/store_jobstats\\.py", nowhere);
    replace("slurm/ingest_jobstats", "/usr/local/sbin", copy + "/slurm");
    replace("slurm/jobs_with_no_data.py", "/root/\\.my\\.cnf", lab.optionFile().toString());
    lab.run("chmod", "+x", command(), epilog(), backfill(), copy + "/slurm/jobs_with_no_data.py")
        .checked();
    environment = Map.of("PATH", copy + ":/usr/bin:/bin", "JOBSTATS_DIR", copy.toString());
  }

  String command() {
    return copy + "/jobstats";
  }

  String epilog() {
    return copy + "/slurm/slurmctldepilog.sh";
  }

  String backfill() {
    return copy + "/slurm/ingest_jobstats";
  }

  /** {@code base}, with what lets the copy's scripts find each other. */
  Map<String, String> environment(Map<String, String> base) {
    Map<String, String> whole = new HashMap<>(base);
    whole.putAll(environment);
    return whole;
  }

  private void replace(String name, String regex, String text) {
    Path file = copy.resolve(name);
    try {
      Matcher matcher = Pattern.compile(regex).matcher(Files.readString(file));
      if (!matcher.find()) {
        throw new Failure(
            "cannot point this version of the peer at the lab: its " + name + " lacks " + regex);
      }
      Files.writeString(file, matcher.replaceAll(Matcher.quoteReplacement(text)));
    } catch (IOException e) {
      throw Failure.of("cannot point the peer's " + name + " at the lab", e);
    }
  }
}
