export interface CheckCalls {}
