package jobstats.core.text;

/** What a figure counts, with the decimals that programs get. */
public enum FigureUnit {
  COUNT(0),
  SECONDS(0),
  BYTES(0),
  PERCENT(1),
  HOURS(4),
  KILOWATT_HOURS(6),
  GRAMS(3),
  MONEY(4);

  private final int places;

  FigureUnit(int places) {
    this.places = places;
  }

  /** As CSV and JSON have it. */
  public String forPrograms(double value) {
    return Figures.fixed(value, places);
  }

  /** As a table has it, under a heading that names any unit of energy, carbon or money. */
  public String forTable(double value) {
    return switch (this) {
      case COUNT -> Figures.fixed(value, 0);
      case BYTES -> Figures.size(value);
      case SECONDS -> Figures.duration((long) value);
      case PERCENT -> Figures.percent(value);
      case HOURS, GRAMS -> Figures.fixed(value, 1);
      case MONEY -> Figures.fixed(value, 2);
      case KILOWATT_HOURS -> Figures.fixed(value, 3);
    };
  }

  /** As a page has it, with any unit of energy or carbon. */
  public String forPage(double value) {
    return switch (this) {
      case COUNT, MONEY -> value < 100 ? forTable(value) : Figures.amount(value);
      case HOURS -> value == 0 ? "0" : Figures.amount(value);
      case PERCENT, SECONDS, BYTES -> forTable(value);
      case KILOWATT_HOURS -> Figures.energy(value);
      case GRAMS -> Figures.mass(value);
    };
  }
}
