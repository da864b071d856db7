package jobstats.cli.report;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobState;
import jobstats.core.summary.Symptom;
import jobstats.core.text.Figures;
import jobstats.core.text.TextTable;
import jobstats.energy.job.EnergyBill;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Efficiency;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.Grade;
import jobstats.insight.notes.Note;

/** Puts one job's sections in order. */
final class JobReport {
  private static final int MOST_ATTEMPTS = 10;

  private JobReport() {}

  /** The two sections that need a server are written by the caller. */
  static String text(
      Page page,
      Diagnosis diagnosis,
      List<Assessment> earlier,
      Optional<JobState> endInQueue,
      List<Note> notes,
      Optional<String> idleSince,
      Consumer<Page> timeline,
      Consumer<Page> script) {
    Assessment job = diagnosis.job();
    JobSection.write(page, job.attempt(), endInQueue);
    meters(page, job.efficiency(), job.usesGpu(), diagnosis.cpuGrade(), diagnosis.gpuGrade());
    for (String words : Stream.concat(idleSince.stream(), job.caveat().stream()).toList()) {
      page.line("");
      page.paragraph("  ", words, Colour.FAIR);
    }
    timeline.accept(page);
    DetailSection.write(page, diagnosis);
    job.summary().ifPresent(summary -> symptoms(page, summary.symptoms()));
    SectionText.write(page, diagnosis);
    energy(page, job.bill());
    attempts(page, earlier);
    script.accept(page);
    NotesSection.write(page, notes);
    return page.toString();
  }

  static void meters(Page page, Efficiency efficiency, boolean gpus, Grade cpu, Grade gpu) {
    page.heading("Overall Utilization");
    Meter.write(page, "CPU utilization", efficiency.cpu(), cpu);
    Meter.write(page, "CPU memory usage", efficiency.memory(), Grade.NONE);
    if (gpus) {
      Meter.write(page, "GPU utilization", efficiency.gpu(), gpu);
      Meter.write(page, "GPU memory usage", efficiency.gpuMemory(), Grade.NONE);
    }
  }

  /** {@code script} is empty if Slurm kept none. */
  static void script(Page page, Optional<String> script) {
    page.heading("Batch Script");
    script.ifPresentOrElse(
        text -> text.lines().map(Printable::keepingTabs).forEach(page::line),
        () ->
            page.paragraph(
                "  ",
                "Slurm has no script for this job. It keeps those of sbatch only, and only if"
                    + " slurm.conf has AccountingStoreFlags=job_script.",
                Colour.PLAIN));
  }

  static void energy(Page page, EnergyBill bill) {
    if (bill.kwh().isEmpty()) {
      return;
    }
    page.heading("Energy");
    page.field("Energy", bill.energyText(), Colour.BOLD);
    if (bill.energy().parts().size() > 1) {
      bill.energy()
          .parts()
          .forEach((name, part) -> page.field(name.toUpperCase(Locale.ROOT), part.text()));
    }
    if (bill.grams().isPresent()) {
      page.field("Carbon", bill.carbonText(), Colour.BOLD);
    }
  }

  private static void symptoms(Page page, Map<Symptom, Double> symptoms) {
    if (!symptoms.isEmpty()) {
      page.heading("What Limited It");
      symptoms.forEach(
          (symptom, value) ->
              page.field(symptom.title(), symptom.spell(value) + " (" + symptom.meaning() + ")"));
    }
  }

  private static void attempts(Page page, List<Assessment> earlier) {
    if (earlier.isEmpty()) {
      return;
    }
    page.heading("Earlier Attempts");
    page.paragraph(
        "  ",
        "The job was requeued. The figures above leave out its "
            + Figures.count(earlier.size(), "earlier attempt")
            + (earlier.size() > MOST_ATTEMPTS ? "; `jobstats list -D` has them all." : "."),
        Colour.PLAIN);
    page.line("");
    boolean gpus = earlier.stream().anyMatch(Assessment::usesGpu);
    TextTable table =
        new TextTable(gpus ? "llrrrrr" : "llrr-r-")
            .add("Start", "State", "Run Time", "Core-h", "GPU-h", "CPU", "GPU");
    for (Assessment one :
        earlier.subList(Math.max(0, earlier.size() - MOST_ATTEMPTS), earlier.size())) {
      table.add(
          Figures.minute(one.job().start(), page.style().zone()),
          one.attempt().state().name(),
          Figures.duration(one.job().runSeconds()),
          Figures.fixed(one.hours().cores().held(), 1),
          Figures.fixed(one.hours().gpus().held(), 1),
          Meter.percent(one.efficiency().cpu()),
          Meter.percent(one.efficiency().gpu()));
    }
    page.table(table);
  }
}
