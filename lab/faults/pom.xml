<?xml version="1.0" encoding="UTF-8"?>
<!-- Names the checker that Linearizable.java runs. It is no part of the build. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.caravan</groupId>
  <artifactId>caravan-faults</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.jetbrains.kotlinx</groupId>
      <artifactId>lincheck-jvm</artifactId>
      <version>2.39</version>
    </dependency>
  </dependencies>
</project>
