package jobstats.core.fault;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** A fault whose message names the cause and the next step, fit to be shown as it is. */
public class Failure extends RuntimeException {
  public Failure(String message) {
    super(message);
  }

  public Failure(String message, Throwable cause) {
    super(message, cause);
  }

  /** A failure to do {@code what}, such as "cannot read /etc/x", with the system's reason. */
  public static Failure of(String what, Throwable cause) {
    return new Failure(what + ": " + reason(cause), cause);
  }

  /** What a program says of the fault that ends it. */
  public static String report(Throwable fault) {
    return fault instanceof Failure
        ? reason(fault)
        : "internal error: " + fault + "\nRun again with --debug, and report what it prints.";
  }

  /** The stack trace, for a log. */
  public static String trace(Throwable fault) {
    StringWriter text = new StringWriter();
    fault.printStackTrace(new PrintWriter(text));
    return text.toString().replace("\t", "  ");
  }

  /** Why {@code fault} happened, without Java's class names where plain words exist. */
  public static String reason(Throwable fault) {
    String message = fault.getMessage();
    return switch (fault) {
      case Failure _ when message != null -> message;
      case NoSuchFileException _ -> "no such file or directory";
      case AccessDeniedException _ -> "permission denied";
      case NotDirectoryException _ -> "not a directory";
      case FileAlreadyExistsException _ -> "the file exists";
      case FileSystemException e when e.getReason() != null -> e.getReason();
      case UnknownHostException _ -> "unknown host " + message;
      case UncheckedIOException e when e.getCause() != null -> reason(e.getCause());
      case IOException _ when message != null -> message;
      default -> fault.toString();
    };
  }
}
