<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>jobstats</groupId>
    <artifactId>jobstats</artifactId>
    <version>1.0.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>jobstats-backfill</artifactId>

  <dependencies>
    <dependency>
      <groupId>jobstats</groupId>
      <artifactId>jobstats-service</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>jobstats</groupId>
      <artifactId>jobstats-energy</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
