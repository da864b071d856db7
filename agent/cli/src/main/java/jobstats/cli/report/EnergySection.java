package jobstats.cli.report;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import jobstats.insight.energy.EnergyBill;

/** The energy and carbon of a job or of an array's tasks; nothing if no energy is known. */
final class EnergySection {
  private EnergySection() {}

  static void write(Page page, List<EnergyBill> bills) {
    List<EnergyBill> known = bills.stream().filter(bill -> bill.kwh().isPresent()).toList();
    if (known.isEmpty()) {
      return;
    }
    page.heading("Energy");
    if (bills.size() == 1) {
      job(page, bills.getFirst());
    } else {
      array(page, known, bills.size());
    }
  }

  private static void job(Page page, EnergyBill bill) {
    page.field("Energy", bill.energyText(), Ink.BOLD);
    if (bill.energy().parts().size() > 1) {
      bill.energy()
          .parts()
          .forEach(
              (name, part) ->
                  page.field(
                      name.toUpperCase(Locale.ROOT),
                      EnergyBill.kwhText(part.kwh()) + " (" + part.basis() + ")"));
    }
    if (bill.grams().isPresent()) {
      page.field("Carbon", bill.carbonText(), Ink.BOLD);
    }
  }

  private static void array(Page page, List<EnergyBill> known, int tasks) {
    List<String> bases = known.stream().map(bill -> bill.energy().basis()).distinct().toList();
    boolean whole = known.stream().allMatch(bill -> bill.energy().missing(bill.job()).isEmpty());
    page.field(
        "Energy",
        (whole ? "" : "at least ")
            + EnergyBill.kwhText(known.stream().flatMapToDouble(bill -> bill.kwh().stream()).sum())
            + " ("
            + (bases.size() == 1 ? bases.getFirst() : "partly measured")
            + ")"
            + extent(known.size(), tasks),
        Ink.BOLD);
    DoubleSummaryStatistics grams =
        known.stream().flatMapToDouble(bill -> bill.grams().stream()).summaryStatistics();
    if (grams.getCount() > 0) {
      page.field(
          "Carbon",
          (whole ? "" : "at least ")
              + EnergyBill.gramsText(grams.getSum())
              + " CO2e"
              + extent(grams.getCount(), tasks),
          Ink.BOLD);
    }
  }

  private static String extent(long known, int tasks) {
    return known < tasks ? ", for " + known + " of " + tasks + " tasks" : "";
  }
}
