export const KEPT_REPLAYS = 20;

export const GATE_IS_GONE = `This replay's gate is gone: only the last ${KEPT_REPLAYS} are kept, and none outlives a restart. Replay the scenario again.`;
