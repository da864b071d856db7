package com.oracle.svm.hosted.code;

import com.oracle.svm.hosted.meta.HostedMethod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.graal.compiler.code.CompilationResult;

/**
 * Takes the place of the builder's class, and puts the methods of the file {@code method-order}
 * first. The kernel maps code 64 kB at a time, so scattered methods cost time and memory.
 */
public final class SortByMethodNameCodeSectionLayouter implements CodeSectionLayouter {
  @Override
  public List<HostedMethod> layout(Map<HostedMethod, CompilationResult> compiled) {
    Map<String, Integer> ranks = new HashMap<>();
    try {
      Files.readAllLines(Path.of(System.getProperty("jobstats.method-order")))
          .forEach(name -> ranks.putIfAbsent(name, ranks.size()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<HostedMethod, Integer> places = new HashMap<>();
    for (HostedMethod method : compiled.keySet()) {
      places.put(method, ranks.getOrDefault(withoutHashes(method), ranks.size()));
    }
    return compiled.keySet().stream()
        .sorted(
            Comparator.comparing((HostedMethod method) -> places.getOrDefault(method, 0))
                .thenComparing(HostedMethod::getQualifiedName))
        .toList();
  }

  /** Its symbol, as {@code order-methods} spells it. */
  private static String withoutHashes(HostedMethod method) {
    return method
        .getUniqueShortName()
        .replaceFirst("_\\p{Alnum}{22}$", "")
        .replaceAll("(\\$\\$L)\\p{XDigit}+", "$1");
  }
}
