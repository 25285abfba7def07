import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { type Bridge, CALL_CHANNEL, PUSH_CHANNEL } from '#shared/ipc/bridge';

const bridge: Bridge = {
  call: (name, args) => ipcRenderer.invoke(CALL_CHANNEL, name, args),
  pathOf: (file) => webUtils.getPathForFile(file),
  listen(name, listener) {
    const channel = `${PUSH_CHANNEL}:${name}`;
    const forward = (_event: unknown, ...payload: unknown[]): void => Reflect.apply(listener, undefined, payload);
    ipcRenderer.on(channel, forward);
    return () => void ipcRenderer.off(channel, forward);
  },
};

contextBridge.exposeInMainWorld('petasos', bridge);
