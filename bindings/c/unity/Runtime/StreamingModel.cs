#if UNITY_5_3_OR_NEWER
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using UnityEngine;
using UnityEngine.Networking;

namespace Playalike
{
    /// <summary>Loads a model from StreamingAssets, also where that is no folder, as on Android and the web.</summary>
    public static class StreamingModel
    {
        /// <summary>A coroutine: `yield return StreamingModel.Load("model", loaded => model = loaded)`.</summary>
        public static IEnumerator Load(string folder, Action<Model> loaded, IEnumerable<Leaf> leaves = null)
        {
            string place = Application.streamingAssetsPath + "/" + folder;
            if (!place.Contains("://"))
            {
                loaded(Model.Open(place, leaves));
                yield break;
            }
            var files = new Dictionary<string, byte[]>();
            yield return Fetch(place, "model.json", files);
            if (files.Count == 0) throw new System.IO.FileNotFoundException(place + " holds no model.json");
            // An archive cannot be listed, but model.json names the model's other files.
            var named = Regex.Matches(Encoding.UTF8.GetString(files["model.json"]), "\"([\\w.-]+\\.(?:xml|toml|safetensors))\"").Cast<Match>();
            string[] usual = { "tree.xml", "weights.safetensors", "dials.json" };
            foreach (string name in named.Select(match => match.Groups[1].Value).Union(usual)) yield return Fetch(place, name, files);
            loaded(Model.Load(files, leaves));
        }

        /// <summary>A file that is not there is left out, and Model.Load says so if it is needed.</summary>
        static IEnumerator Fetch(string place, string name, Dictionary<string, byte[]> files)
        {
            using (UnityWebRequest request = UnityWebRequest.Get(place + "/" + name))
            {
                yield return request.SendWebRequest();
                if (request.result == UnityWebRequest.Result.Success) files[name] = request.downloadHandler.data;
            }
        }
    }
}
#endif
