/** Whether servers can come from testcontainers. RADTHREAD_TEST_DOCKER=false says not to ask. */
export async function dockerAnswers(): Promise<boolean> {
  if (process.env.RADTHREAD_TEST_DOCKER === "false") return false;
  const { getContainerRuntimeClient } = await import("testcontainers");
  return getContainerRuntimeClient().then(Boolean, () => false);
}
