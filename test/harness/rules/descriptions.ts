// What the input does not show is unknown, and a cause must account for the symptom.

export const describedPod = (...lines: string[]) => [
  '$ kubectl describe pod till-0',
  'Name:           till-0',
  'Labels:         app=till',
  'Status:         Running',
  'IP:             10.1.0.4',
  'Controlled By:  StatefulSet/till',
  ...lines,
];

export const describedContainer = (name: string, port: string, state = ['    State:  Running', '    Ready:  True']) => [
  `  ${name}:`,
  '    Image:  corp/till:3',
  `    Port:   ${port}`,
  ...state,
  '    Restart Count:  0',
];
