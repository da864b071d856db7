package jobstats.insight.table;

import java.util.Optional;
import jobstats.core.fault.Printable;
import jobstats.core.json.Json;
import jobstats.core.text.FigureUnit;
import jobstats.insight.assessment.Share;

/** One value of a table, before a format spells it. */
public sealed interface Cell {
  /** The only {@link Unknown}, so no thread initialises that class before this one. */
  @SuppressWarnings("ClassInitializationDeadlock")
  Cell UNKNOWN = new Unknown();

  record Unknown() implements Cell {}

  record Text(String text) implements Cell {}

  record Truth(boolean value) implements Cell {}

  record Amount(double value, FigureUnit unit, Mark mark) implements Cell {}

  static Cell of(String text) {
    return new Text(text);
  }

  /** NaN is unknown. */
  static Cell of(double value, FigureUnit unit) {
    return of(value, unit, Mark.NONE);
  }

  static Cell of(double value, FigureUnit unit, Mark mark) {
    return Double.isFinite(value) ? new Amount(value, unit, mark) : UNKNOWN;
  }

  static Cell of(Optional<Share> share) {
    return share.isPresent() ? of(share.get().percent(), FigureUnit.PERCENT) : UNKNOWN;
  }

  /** As a terminal shows it. */
  default String forTable() {
    return switch (this) {
      case Unknown _ -> "-";
      case Text(String text) -> text.isEmpty() ? "-" : Printable.excerpt(text, 40);
      case Truth(boolean value) -> value ? "yes" : "no";
      case Amount(double value, FigureUnit unit, Mark mark) ->
          mark == Mark.NONE ? unit.forTable(value) : mark.inTables + unit.forTable(value);
    };
  }

  /** As a page or a mail shows it. */
  default String forPage() {
    return switch (this) {
      case Unknown _ -> "–";
      case Text(String text) -> Printable.of(text);
      case Truth _ -> forTable();
      case Amount(double value, FigureUnit unit, Mark mark) -> mark.onPages + unit.forPage(value);
    };
  }

  default Json json() {
    return switch (this) {
      case Unknown _ -> Json.Word.NULL;
      case Text(String text) -> Json.of(text);
      case Truth(boolean value) -> Json.of(value);
      case Amount(double value, FigureUnit unit, Mark _) -> new Json.Num(unit.forPrograms(value));
    };
  }
}
