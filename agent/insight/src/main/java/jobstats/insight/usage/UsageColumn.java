package jobstats.insight.usage;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import jobstats.core.text.FigureUnit;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.ResourceHours;

/**
 * One figure of a group's usage, as every surface has it.
 *
 * @param heading empty for one that only programs get
 */
public record UsageColumn(
    String name, String heading, FigureUnit unit, Function<Totals, OptionalDouble> value) {

  public static List<UsageColumn> all(UsageConfig config) {
    List<UsageColumn> columns = new ArrayList<>();
    columns.add(
        new UsageColumn(
            "jobs", "Jobs", FigureUnit.COUNT, sums -> OptionalDouble.of(sums.get(Summand.JOBS))));
    columns.addAll(ofResource("core", "Core-hours", Totals::cores));
    columns.addAll(ofResource("gpu", "GPU-hours", Totals::gpus));
    columns.add(new UsageColumn("energy_kwh", "Energy", FigureUnit.KILOWATT_HOURS, Totals::kwh));
    columns.add(new UsageColumn("emissions_g", "CO2e", FigureUnit.GRAMS, Totals::grams));
    columns.add(
        new UsageColumn(
            "cost",
            ("Cost " + config.currency()).strip(),
            FigureUnit.MONEY,
            sums -> config.hasRates() ? OptionalDouble.of(sums.cost()) : OptionalDouble.empty()));
    return columns;
  }

  /** Those for people that have something to tell of jobs whose sum is {@code total}. */
  public static List<UsageColumn> shown(UsageConfig config, Totals total) {
    return all(config).stream()
        .filter(column -> !column.heading.isEmpty())
        .filter(
            column ->
                column.name.contains("gpu")
                    ? total.gpus().held() > 0
                    : column.name.contains("core") || column.value.apply(total).isPresent())
        .toList();
  }

  private static List<UsageColumn> ofResource(
      String name, String heading, Function<Totals, ResourceHours> part) {
    String hours = name + "_hours";
    return List.of(
        new UsageColumn(
            hours, heading, FigureUnit.HOURS, part.andThen(own -> OptionalDouble.of(own.held()))),
        new UsageColumn(
            "used_" + hours,
            "Used",
            FigureUnit.HOURS,
            part.andThen(
                own ->
                    own.wasted().isPresent()
                        ? OptionalDouble.of(own.used())
                        : OptionalDouble.empty())),
        new UsageColumn(
            "wasted_" + hours, "Wasted", FigureUnit.HOURS, part.andThen(ResourceHours::wasted)),
        new UsageColumn(
            "seen_" + hours,
            "",
            FigureUnit.HOURS,
            part.andThen(own -> OptionalDouble.of(own.seen()))),
        new UsageColumn(
            "measured_" + name + "_percent",
            "Measured",
            FigureUnit.PERCENT,
            part.andThen(
                own ->
                    own.seenShare()
                        .map(share -> OptionalDouble.of(share.percent()))
                        .orElse(OptionalDouble.empty()))));
  }

  /** What is to stand before the figure, unless it is whole and measured. */
  public String mark(Totals sums, String lacking, String estimated) {
    return switch (unit) {
      case KILOWATT_HOURS -> sums.energyMark(lacking, estimated);
      case GRAMS -> sums.carbonMark(lacking, estimated);
      default -> "";
    };
  }

  /** As a page has it. */
  public String text(Totals sums) {
    OptionalDouble known = value.apply(sums);
    if (known.isEmpty()) {
      return "–";
    }
    double figure = known.getAsDouble();
    return mark(sums, "> ", "≈ ")
        + switch (unit) {
          case COUNT -> figure < 100 ? Figures.fixed(figure, 0) : Figures.amount(figure);
          case HOURS -> figure == 0 ? "0" : Figures.amount(figure);
          case MONEY -> figure < 100 ? Figures.fixed(figure, 2) : Figures.amount(figure);
          case PERCENT, SECONDS, BYTES -> unit.forTable(figure);
          case KILOWATT_HOURS -> Figures.energy(figure);
          case GRAMS -> Figures.mass(figure);
        };
  }
}
