/** Programs carry on without these, and charts name them whether or not they are installed. */
export const TELEMETRY =
  /jaeger|zipkin|(?<![hHmM])otel|opentelemetry|collector|statsd|datadog|\btempo\b|skywalking|sentry|tracing|\bspans\b|:431[78]\b/;
