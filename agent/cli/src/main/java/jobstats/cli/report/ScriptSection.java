package jobstats.cli.report;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;
import jobstats.core.fault.Printable;

/** The batch script, which Slurm keeps only under {@code AccountingStoreFlags=job_script}. */
final class ScriptSection {
  private ScriptSection() {}

  static void write(Page page, Optional<String> script) {
    if (script.isEmpty()) {
      without(
          page,
          "Slurm has no script for this job. It keeps those of sbatch only, and only if slurm.conf"
              + " has AccountingStoreFlags=job_script.");
      return;
    }
    page.heading("Batch Script");
    // Tabs stay, as a here-document can depend on them.
    script
        .get()
        .lines()
        .forEach(
            line ->
                page.line(
                    Arrays.stream(line.split("\t", -1))
                        .map(Printable::of)
                        .collect(Collectors.joining("\t"))));
  }

  static void without(Page page, String why) {
    page.heading("Batch Script");
    page.paragraph("  ", why, Colour.PLAIN);
  }
}
