package jobstats.core.json;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;

/** A JSON value. Numbers keep their spelling, so that what was stored is printed as it was. */
public sealed interface Json {
  /** An object, in the order of its text. */
  record Obj(Map<String, Json> fields) implements Json {
    /** A copy with one more field. */
    public Obj with(String key, Json value) {
      Map<String, Json> copy = new LinkedHashMap<>(fields);
      copy.put(key, value);
      return new Obj(copy);
    }
  }

  /** An array. */
  record Arr(List<Json> values) implements Json {}

  /** A string. */
  record Str(String value) implements Json {}

  /** A number, as it is spelt. */
  record Num(String spelling) implements Json {
    /** Up to so many digits are exact in a double, so that one division rounds them rightly. */
    private static final int EXACT_DIGITS = 15;

    /** Most numbers are plain and short, and the general parser is several times slower. */
    private double value() {
      int length = spelling.length();
      if (length > EXACT_DIGITS) {
        return NumberInput.parseDouble(spelling, true);
      }
      long digits = 0;
      long scale = 0;
      for (int i = 0; i < length; i++) {
        char next = spelling.charAt(i);
        if (next >= '0' && next <= '9') {
          digits = 10 * digits + next - '0';
          scale *= 10;
        } else if (next == '.') {
          scale = 1;
        } else {
          return NumberInput.parseDouble(spelling, true);
        }
      }
      return (double) digits / (double) Math.max(1, scale);
    }
  }

  /** The three words of JSON. */
  enum Word implements Json {
    TRUE,
    FALSE,
    NULL
  }

  static Json of(String text) {
    return new Str(text);
  }

  static Json of(long number) {
    return new Num(Long.toString(number));
  }

  static Json of(boolean truth) {
    return truth ? Word.TRUE : Word.FALSE;
  }

  /** The number rounded to {@code decimals}, with no exponent and no trailing zeros. */
  static Json of(double number, int decimals) {
    if (number == Math.rint(number) && Math.abs(number) < 1e15) {
      return of((long) number);
    }
    BigDecimal rounded = new BigDecimal(number).setScale(decimals, RoundingMode.HALF_EVEN);
    return new Num(rounded.stripTrailingZeros().toPlainString());
  }

  static Json array(Stream<? extends Json> values) {
    return new Arr(values.<Json>map(value -> value).toList());
  }

  /** An array with an object for each item. */
  static <T> Json objects(Collection<T> items, Function<T, Fields> fields) {
    return array(items.stream().map(fields).map(Fields::build));
  }

  static Fields object() {
    return new Fields();
  }

  /** The field {@code key} of an object; JSON's null if there is none. */
  default Json at(String key) {
    Json value = this instanceof Obj(Map<String, Json> fields) ? fields.get(key) : null;
    return value == null ? Word.NULL : value;
  }

  /** The fields of an object; none for any other value. */
  default Map<String, Json> members() {
    return this instanceof Obj(Map<String, Json> fields) ? fields : Map.of();
  }

  /** The values of an array; none for any other value. */
  default List<Json> elements() {
    return this instanceof Arr(List<Json> values) ? values : List.of();
  }

  default Optional<String> text() {
    return this instanceof Str(String value) ? Optional.of(value) : Optional.empty();
  }

  /** The value of a finite number. */
  default OptionalDouble number() {
    double value = this instanceof Num number ? number.value() : Double.NaN;
    return Double.isFinite(value) ? OptionalDouble.of(value) : OptionalDouble.empty();
  }
}
