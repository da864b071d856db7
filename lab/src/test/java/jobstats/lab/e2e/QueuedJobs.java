package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;

/** Submits real jobs as a plain user, reads their reports, and cancels them in the end. */
final class QueuedJobs implements AutoCloseable {
  static final String USER = "nobody";

  private final Lab lab;
  private final Site site;
  private final List<String> ids = new ArrayList<>();

  QueuedJobs(Lab lab, Site site) {
    this.lab = lab;
    this.site = site;
  }

  /** Runs words with spaces between them. */
  Run as(String user, String words) {
    return lab.run(
        ("setpriv --reuid=" + user + " --regid=65534 --clear-groups " + words).split(" ", -1));
  }

  void admin(String words) {
    as("root", words).checked();
  }

  String submit(String options) {
    return submit(USER, options);
  }

  String submit(String user, String options) {
    String id =
        as(
                user,
                "sbatch --parsable --chdir=/tmp --output=/dev/null "
                    + options
                    + " --wrap=sleep\t600")
            .checked()
            .strip();
    ids.add(id);
    return id;
  }

  void await(String id, String stateOrReason) {
    SharedLab.soon()
        .untilAsserted(
            () ->
                assertThat(lab.run("squeue", "-h", "-j", id, "-o", "%T %r").out())
                    .contains(stateOrReason));
  }

  Run jobstats(String user, String words) {
    return as(user, site.bin("jobstats") + " " + words);
  }

  /** Without its line breaks. */
  String report(String user, String words) {
    return jobstats(user, words).checked().replaceAll("\\s+", " ");
  }

  /** The user's report, once the controller gives that reason. */
  String why(String id, String reason) {
    await(id, reason);
    return report(USER, id);
  }

  @Override
  public void close() {
    admin("scancel " + String.join(" ", ids));
  }
}
