package dev.caravan.cluster;

import java.util.List;

/**
 * Which cluster a log belongs to. It is decided once, before the first entry, so logs of two clusters are never mixed.
 *
 * @param cluster the ID of the server that founded it
 * @param founders its first voters
 */
public record Enrolment(String cluster, List<Member> founders) {}
