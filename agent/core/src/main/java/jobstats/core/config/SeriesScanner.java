package jobstats.core.config;

import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.Reader;
import java.util.function.DoubleConsumer;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.Scanner;
import org.yaml.snakeyaml.scanner.ScannerImpl;
import org.yaml.snakeyaml.tokens.Token;

/**
 * Makes the parser of one YAML text, and reads runs of plain numbers from that parser's own input.
 * The parser takes microseconds for an item, which is seconds for years of hours.
 */
final class SeriesScanner extends YAMLFactory {
  private static final int LONGEST_ITEM = 200;
  private static final int MOST_DIGITS = 12;

  private final LoaderOptions options = new LoaderOptions();
  private final StreamReader input;
  private final Scanner scanner;

  SeriesScanner(String text) {
    input = new StreamReader(text);
    scanner = new ScannerImpl(input, options);
  }

  @Override
  protected YAMLParser _createParser(Reader reader, IOContext context) {
    return new YAMLParser(
        context, _parserFeatures, _yamlParserFeatures, null, reader, new ParserImpl(scanner)) {};
  }

  /**
   * If the parser has just read the comma after an item, takes the plain numbers that follow, each
   * with its comma. In {@code [1, 2, 3, 4e1, 5]} those are 2 and 3, and the parser goes on at 4e1.
   *
   * @return how many it took
   */
  int takeNumbers(DoubleConsumer sink) {
    int count = 0;
    int start = input.getIndex();
    if (scanner.checkToken(Token.ID.FlowEntry)
        && scanner.peekToken().getEndMark().getIndex() == start) {
      for (int length; (length = readNumber(sink)) > 0; count++) {
        input.forward(length);
      }
      // They take no room in the tree, and so do not count towards the parser's limit.
      options.setCodePointLimit(options.getCodePointLimit() + input.getIndex() - start);
    }
    return count;
  }

  /** Returns the length of the next item with its comma, or 0 if it is no plain number. */
  private int readNumber(DoubleConsumer sink) {
    int at = 0;
    int c = input.peek();
    while (at < LONGEST_ITEM && (c == ' ' || c == '\n')) {
      c = input.peek(++at);
    }
    int first = at;
    long digits = 0;
    long divisor = 0;
    for (; at - first < MOST_DIGITS; c = input.peek(++at)) {
      if (c >= '0' && c <= '9') {
        digits = digits * 10 + (c - '0');
        divisor *= 10;
      } else if (c == '.' && divisor == 0 && at > first) {
        divisor = 1;
      } else {
        break;
      }
    }
    if (c != ',' || at == first) {
      return 0;
    }
    sink.accept((double) digits / (double) Math.max(1, divisor));
    return at + 1;
  }
}
